package io.stageload.it.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import io.stageload.debezium.DebeziumStream;
import io.stageload.engines.Engines;
import io.stageload.engines.Processes;
import io.stageload.engines.Queries;
import io.stageload.jdbc.DataSources;
import io.stageload.jdbc.JdbcLoader;
import io.stageload.spec.LoadSpec;
import io.stageload.spec.NewColumns;
import io.stageload.stream.Batching;
import io.stageload.stream.StreamLoad;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Debezium's embedded engine on a real database, into PostgreSQL. */
@Tag("full")
@Timeout(300)
abstract class EngineContract {
    static {
        System.setProperty("stageload.walLevel", "logical");
    }

    Queries source;
    Queries target;
    Map<String, String> settings;

    /** Sets the source and the settings, and returns the schema's name. */
    abstract String newSource() throws Exception;

    private String schema;

    @BeforeEach
    void createTables() throws Exception {
        target = new Queries(Engines.newPostgres());
        settings = new HashMap<>(Map.of("topic.prefix", "shop", "database.hostname", "127.0.0.1"));
        schema = newSource();
        source.execute(
                "CREATE TABLE a (id int PRIMARY KEY, n int, story text)", "CREATE TABLE b (id int PRIMARY KEY, n int)");
    }

    /** The process that a test kills. Each is told of nothing but the two databases. */
    public static void main(String[] arguments) {
        Map<String, String> settings = Stream.of(arguments)
                .skip(2)
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(setting -> setting[0], setting -> setting[1]));
        stream(arguments[0], arguments[1], settings)
                .batching(Batching.defaults().maxRows(200).maxDelay(Duration.ofMillis(50)))
                .start()
                .await();
    }

    static StreamLoad stream(String target, String schema, Map<String, String> settings) {
        StreamLoad load = StreamLoad.of(JdbcLoader.of(DataSources.of(target)), DebeziumStream.of(settings));
        for (String table : List.of("a", "b")) {
            load.table(schema + "." + table, LoadSpec.into(table).cdcMerge().onNewColumns(NewColumns.ADD));
        }
        return load;
    }

    void catchUp() {
        stream(target.url(), schema, settings).catchUp();
    }

    @Test
    void aSlowLoadIsNotTakenForTheEndOfTheLog() throws Exception {
        source.execute("INSERT INTO b (id, n) VALUES (0, 0)");
        catchUp();
        source.execute("INSERT INTO b (id, n) VALUES "
                + IntStream.rangeClosed(1, 30).mapToObj(id -> "(" + id + ", 0)").collect(Collectors.joining(",")));

        StreamLoad.of(JdbcLoader.of(DataSources.of(target.url())), DebeziumStream.of(settings))
                .table(schema + ".b", LoadSpec.into("b").cdcMerge().beforeLoad("SELECT pg_sleep(2.5)"))
                .batching(Batching.defaults().maxRows(10))
                .catchUp();

        assertThat(target.rows("SELECT * FROM b ORDER BY id")).isEqualTo(source.rows("SELECT * FROM b ORDER BY id"));
    }

    @Test
    void killedInItsSnapshotAndUnderWritesItEndsEqual(@TempDir Path folder) throws Exception {
        source.execute("INSERT INTO a (id, n) VALUES "
                + IntStream.range(0, 5000).mapToObj(id -> "(" + id + ", 0)").collect(Collectors.joining(",")));
        Random random = new Random(7);

        Process first = start(folder);
        try {
            target.await("SELECT FROM a WHERE id = 0");
        } finally {
            first.destroyForcibly().waitFor();
        }
        source.execute("DELETE FROM a WHERE id = 0");
        for (int round = 1; round <= 2; round++) {
            Process run = start(folder);
            try {
                source.execute("INSERT INTO b (id, n) VALUES (" + round + ", 0)");
                target.await("SELECT FROM b WHERE id = " + round);
                source.execute("ALTER TABLE b ADD more" + round + " int", "UPDATE b SET more" + round + " = 1");
                for (int i = 0; i < 60; i++) {
                    int id = 1 + random.nextInt(300);
                    source.execute(
                            "UPDATE a SET n = n + 1 WHERE id BETWEEN " + id + " AND " + (id + 20),
                            "UPDATE b SET n = n + 1",
                            i % 2 == 0 ? "DELETE FROM a WHERE id = " + id : "UPDATE a SET id = -id WHERE id = " + id);
                }
                target.await("SELECT FROM b WHERE id = " + round + " AND n > 0");
            } finally {
                run.destroyForcibly().waitFor();
            }
        }

        catchUp();

        for (String rows : List.of("SELECT * FROM a ORDER BY id", "SELECT * FROM b ORDER BY id")) {
            assertThat(target.rows(rows))
                    .as(Files.readString(folder.resolve("log")))
                    .isEqualTo(source.rows(rows));
        }
    }

    private Process start(Path folder) throws IOException {
        Stream<String> all = settings.entrySet().stream().map(setting -> setting.getKey() + "=" + setting.getValue());
        return Processes.start(
                EngineContract.class,
                folder.resolve("log"),
                Stream.concat(Stream.of(target.url(), schema), all).toArray(String[]::new));
    }
}
