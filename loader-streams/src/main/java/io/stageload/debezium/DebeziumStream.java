package io.stageload.debezium;

import io.stageload.debezium.internal.EngineReader;
import io.stageload.debezium.internal.LogState;
import io.stageload.error.BadSpecException;
import io.stageload.stream.MessageReader;
import io.stageload.stream.MessageStream;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;

/**
 * The changes of a PostgreSQL or MySQL database, from Debezium's embedded engine, for a {@link io.stageload.stream.StreamLoad}: a snapshot, and
 * then its log. Its offsets and schema history live in the ledger, so a run needs no disk of its own. Rows are for tables
 * such as {@code public.orders}, whose specs must be a {@code cdcMerge}, since events may come twice. Immutable.
 */
public final class DebeziumStream implements MessageStream<DebeziumPosition> {
    private final Map<String, String> settings;

    private DebeziumStream(Map<String, String> settings) {
        this.settings = settings;
    }

    /**
     * @param settings of the connector, from {@code connector.class} on. Its {@code topic.prefix} names the position.
     * @throws BadSpecException if they are for another database, or say where to keep offsets or history
     */
    public static DebeziumStream of(Map<String, String> settings) {
        if (!settings.getOrDefault("connector.class", "").matches(".*\\.(Postgres|MySql|MariaDb)Connector")
                || !settings.containsKey("topic.prefix")) {
            throw new BadSpecException(
                    "Give Debezium a topic.prefix, and the connector.class for PostgreSQL, MySQL or MariaDB.");
        }
        if (settings.containsKey("offset.storage") || settings.containsKey("schema.history.internal")) {
            throw new BadSpecException(
                    "The ledger keeps Debezium's offsets and history. Remove offset.storage and schema.history.internal.");
        }
        return new DebeziumStream(Map.copyOf(settings));
    }

    @Override
    public String name() {
        return "debezium " + settings.get("topic.prefix");
    }

    @Override
    public DebeziumPosition start() {
        return new DebeziumPosition(LogState.START);
    }

    @Override
    public DebeziumPosition parse(String text) {
        return new DebeziumPosition(LogState.parse(text));
    }

    @Override
    public MessageReader<DebeziumPosition> open(DebeziumPosition from) throws IOException, InterruptedException {
        // Its parser of MySQL's DDL folds case by the default locale, and would take unsigned numbers for signed ones.
        if (!settings.getOrDefault("connector.class", "").endsWith("PostgresConnector")
                && !"i".toUpperCase(Locale.getDefault()).equals("I")) {
            throw new BadSpecException("Debezium misreads MySQL's types in the locale " + Locale.getDefault()
                    + ". Start Java with -Duser.language=en.");
        }
        return new EngineReader<>(settings, from.state, DebeziumPosition::new, position -> position.state);
    }

    /** The settings hold a password. */
    @Override
    public String toString() {
        return name();
    }
}
