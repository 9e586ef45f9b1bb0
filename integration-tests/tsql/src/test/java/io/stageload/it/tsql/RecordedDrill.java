package io.stageload.it.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import io.stageload.load.Loader;
import io.stageload.schema.DataType;
import io.stageload.source.Source;
import io.stageload.spec.LoadSpec;
import io.stageload.spec.MergeStrategy;
import io.stageload.stage.Stage;
import io.stageload.stage.StageFile;
import io.stageload.testkit.CrashDrill;
import io.stageload.testkit.Faults;
import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** A {@link CrashDrill} on the connection that records. What it calls rows are the changes that have committed. */
final class RecordedDrill implements CrashDrill.Scenario {
    private static final LoadSpec INTO = LoadSpec.into("t");

    private static final List<LoadSpec> FOR_CHANGES = Stream.of(MergeStrategy.values())
            .map(INTO.cdcMerge("id")::mergeStrategy)
            .toList();

    /** A merge is first, so that the table is made for its key. */
    static final List<LoadSpec> SPECS = Stream.concat(
                    Stream.of(
                            INTO.merge("id"),
                            INTO.merge("id").mergeStrategy(MergeStrategy.DELETE_INSERT),
                            INTO.merge("id").deleteAbsentWhere("id > 0"),
                            INTO,
                            INTO.replace(),
                            INTO.replaceWhere("id > 0")),
                    FOR_CHANGES.stream())
            .toList();

    private final RecordingDatabase database;
    private final Stage stage;
    private final BiFunction<DataSource, Stage, Loader> loaders;
    private final LoadSpec spec;
    private int round;

    RecordedDrill(
            RecordingDatabase database, Stage stage, BiFunction<DataSource, Stage, Loader> loaders, LoadSpec spec) {
        this.database = database;
        this.stage = stage;
        this.loaders = loaders;
        this.spec = spec;
        database.keepsLedger = true;
        database.refusesMissingTables = true;
        // So that each trial finds the table and the ledger, and makes the same calls.
        load(new Faults());
    }

    @Override
    public void reset() throws IOException {
        round++;
        database.committed.clear();
        try (Stream<StageFile> files = stage.list("")) {
            assertThat(files).isEmpty();
        }
    }

    @Override
    public void load(Faults faults) {
        database.landed.clear();
        Source rows = Rows.values(DataType.text(9), "a");
        loaders.apply(faults.watch(database.dataSource()), faults.watch(stage))
                .load(
                        FOR_CHANGES.contains(spec) ? rows.withConstant("_op", "u") : rows,
                        spec.loadId(spec.hashCode() + " " + round));
    }

    @Override
    public Object rows() {
        return List.copyOf(database.committed);
    }
}
