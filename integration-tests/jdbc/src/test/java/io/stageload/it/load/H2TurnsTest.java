package io.stageload.it.load;

import static io.stageload.it.load.Database.pairs;
import static org.assertj.core.api.Assertions.assertThat;

import io.stageload.engines.Engines;
import io.stageload.spec.LoadSpec;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads side by side, into a table that has neither a lock nor a key to keep them apart. */
class H2TurnsTest {
    private final Database db = Database.at(Engines.newH2());

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void twoMergesOrReplacesAddARowOnce(boolean merge) throws SQLException {
        // Each insert is so slow that the other load could look at the table meanwhile.
        db.execute(
                "CREATE ALIAS pause FOR 'java.lang.Thread.sleep(long)'",
                "CREATE TABLE t (id bigint CHECK (pause(id * 300) IS NULL), name varchar)");
        LoadSpec insert = LoadSpec.into("t").copySql(H2LoaderTest.COPY);
        LoadSpec spec = merge ? insert.merge("id") : insert.replace();

        CompletableFuture<?> other =
                CompletableFuture.runAsync(() -> db.loader().load(pairs(1, "a"), spec));
        db.loader().load(pairs(1, "a"), spec);
        other.join();

        assertThat(db.query("SELECT id, name FROM t")).containsExactly("1|a");
    }
}
