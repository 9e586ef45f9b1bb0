package io.stageload.it.tsql;

import static io.stageload.it.tsql.Fakes.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.stageload.it.tsql.checker.Checker;
import io.stageload.it.tsql.checker.Copy;
import io.stageload.it.tsql.checker.Product;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC connection that records what it is sent, has the checker judge it, and reads the files that a COPY names. It
 * runs no query, so it shows what a loader does, and not what the product would make of it.
 */
final class RecordingDatabase {
    /** Opens a file that a statement names. */
    interface Storage {
        InputStream open(Copy copy, String file) throws IOException;
    }

    private record Failure(String start, SQLException error) {}

    /** A query for what is wrong with the rows, or for another run's position. It finds nothing. */
    private static final Pattern CHECK = Pattern.compile("^SELECT \\[(?!entry_name)|HAVING COUNT");

    final Checker checker;
    final List<String> sent = new CopyOnWriteArrayList<>();
    final List<List<@Nullable String>> landed = new ArrayList<>();

    /** What the next reads of the ledger find, in turn; after these, nothing. */
    final Deque<List<Map<String, Object>>> ledgerReads = new ArrayDeque<>();

    /** The first words of each statement on the table {@code t} that has committed. */
    final List<String> committed = new ArrayList<>();

    /** By how a statement starts, the results of a {@link Reply} that come ahead of its own. */
    final Map<String, List<Object>> triggers = new HashMap<>();

    /** Whether reads of the ledger find the load ids that have committed. */
    boolean keepsLedger;

    /** Whether dropping a missing table is the server's error, and no fault of the plan: after a failure, none may have been made. */
    boolean refusesMissingTables;

    boolean snapshots = true;
    boolean loadIdTaken;
    boolean readsFiles = true;
    int rowsRejected;
    int edition = 3;
    String version = "Microsoft SQL Server 2022 on Windows Server";
    int openConnections;

    private final Storage storage;
    private final List<Failure> failures = new ArrayList<>();
    private final List<String> uncommitted = new ArrayList<>();
    private final List<Map<String, Object>> ledger = new ArrayList<>();
    private boolean autoCommit = true;
    private boolean begun;

    RecordingDatabase(Product product, Storage storage) {
        this.checker = new Checker(product);
        this.storage = storage;
    }

    /** Fails the next statement that starts so. Connecting is {@code CONNECT}. */
    void fail(String start, int number, String message) {
        failures.add(new Failure(start, new SQLException(message, "S0001", number)));
    }

    /** The first two words of each statement. */
    List<String> outline() {
        return sent.stream()
                .map(sql -> sql.replaceFirst("(?s)^([A-Z]+( [A-Z_]{2,})?).*", "$1"))
                .toList();
    }

    DataSource dataSource() {
        return Fakes.of(DataSource.class, (method, arguments) -> {
            failIfAsked("CONNECT");
            openConnections++;
            return Fakes.of(Connection.class, this::connection);
        });
    }

    private @Nullable Object connection(String method, Object[] arguments) throws SQLException {
        switch (method) {
            case "setAutoCommit" -> {
                assertThat(begun).as("changing auto-commit would commit").isFalse();
                autoCommit = (Boolean) arguments[0];
            }
            case "commit", "rollback" -> end(method.toUpperCase(Locale.ROOT));
            case "close" -> {
                openConnections--;
                if (begun) {
                    end("ROLLBACK");
                }
                autoCommit = true;
            }
            default -> {
                return switch (method) {
                    case "getAutoCommit" -> autoCommit;
                    case "isClosed" -> false;
                    case "getSchema" -> "dbo";
                    case "getCatalog" -> "db";
                    case "getMetaData" ->
                        Fakes.of(
                                DatabaseMetaData.class,
                                (name, none) -> name.equals("getTables") ? tables() : "Microsoft SQL Server");
                    case "createStatement" -> statement("");
                    case "prepareStatement" -> statement((String) arguments[0]);
                    default -> throw new AssertionError("Unexpected " + method);
                };
            }
        }
        return null;
    }

    private void end(String how) throws SQLException {
        sent.add(how);
        if (begun) {
            begun = false;
            checker.check(how);
        }
        for (String sql : how.equals("COMMIT") ? uncommitted : List.<String>of()) {
            if (sql.startsWith("INSERT INTO [dbo].[stageload_ledger]")) {
                ledger.add(entry(sql));
            } else if (sql.lines().findFirst().orElseThrow().contains("[dbo].[t]") && !sql.startsWith("SELECT")) {
                committed.add(sql.substring(0, sql.indexOf(' ')));
            }
        }
        uncommitted.clear();
        failIfAsked(how);
    }

    private static Map<String, Object> entry(String insert) {
        List<String> texts = Pattern.compile("N'([^']*)'")
                .matcher(insert)
                .results()
                .map(text -> text.group(1))
                .toList();
        return row(
                "entry_kind",
                texts.get(0),
                "entry_name",
                texts.get(1),
                "format_version",
                1,
                "target_table",
                texts.get(2),
                "load_action",
                texts.get(3),
                "entry_state",
                texts.get(4),
                "attempt",
                texts.get(5),
                "detail",
                texts.get(6));
    }

    private ResultSet tables() {
        return Fakes.result(checker.tables().keySet().stream()
                .filter(name -> name.startsWith("dbo.stageload"))
                .map(name -> row("TABLE_SCHEM", "dbo", "TABLE_NAME", name.substring("dbo.".length())))
                .toList());
    }

    private PreparedStatement statement(String prepared) {
        List<String> parameters = new ArrayList<>();
        Reply reply = new Reply();
        return Fakes.of(PreparedStatement.class, (method, arguments) -> switch (method) {
            case "setString" -> parameters.add((String) arguments[1]);
            case "setMaxRows" -> throw new AssertionError("The driver would send SET ROWCOUNT, which Fabric lacks.");
            case "executeQuery" ->
                Fakes.result(prepared.isEmpty() ? query((String) arguments[0]) : lookUp(prepared, parameters));
            case "execute" -> reply.start(execute((String) arguments[0]));
            case "getMoreResults" -> reply.next();
            case "getResultSet" -> reply.rows();
            case "getLargeUpdateCount" -> reply.count();
            default -> null;
        });
    }

    private List<Object> execute(String sql) throws SQLException, IOException {
        List<Object> results = new ArrayList<>();
        triggers.forEach((start, first) -> results.addAll(sql.startsWith(start) ? first : List.of()));
        if (sql.startsWith("SELECT")) {
            List<Map<String, Object>> found = query(sql);
            results.add(Fakes.result(CHECK.matcher(sql).find() ? List.of() : found));
        } else {
            results.add(change(sql));
        }
        return results;
    }

    private List<Map<String, Object>> lookUp(String sql, List<String> parameters) {
        if (sql.contains("sys.databases")) {
            return List.of(row("on", snapshots));
        }
        return sql.contains("SERVERPROPERTY")
                ? List.of(row("edition", edition, "version", version))
                : new SystemViews(checker).answer(sql, parameters);
    }

    private List<Map<String, Object>> query(String sql) throws SQLException {
        receive(sql);
        if (sql.startsWith("SELECT *") && keepsLedger) {
            return ledger.stream()
                    .filter(entry -> sql.contains("N'" + entry.get("entry_name") + "'"))
                    .toList();
        }
        if (sql.startsWith("SELECT *")) {
            return ledgerReads.isEmpty() ? List.of() : ledgerReads.remove();
        }
        if (sql.startsWith("SELECT [entry_name]")) {
            return loadIdTaken ? List.of(row("entry_name", "taken")) : List.of();
        }
        return List.of(row("rows", landed.size() - rowsRejected, "matched", 0, "deleted", 0));
    }

    private long change(String sql) throws SQLException, IOException {
        receive(sql);
        if (!sql.startsWith("COPY") && !sql.startsWith("BULK")) {
            return sql.startsWith("INSERT") ? landed.size() - rowsRejected : 0;
        }
        Copy copy = checker.copies().get(checker.copies().size() - 1);
        long before = landed.size();
        for (String file : readsFiles ? copy.files() : List.<String>of()) {
            try (InputStream bytes = storage.open(copy, file)) {
                landed.addAll(FileReader.rows(copy, checker.relation(copy.table()), bytes));
            }
        }
        return landed.size() - before;
    }

    private void receive(String sql) throws SQLException {
        if (!autoCommit && !begun) {
            begun = true;
            sent.add("BEGIN");
            checker.check("BEGIN TRANSACTION");
        }
        sent.add(sql);
        failIfAsked(sql);
        if (refusesMissingTables
                && sql.startsWith("DROP TABLE ")
                && !checker.tables().containsKey(sql.replaceAll("DROP TABLE |[\\[\\]]", ""))) {
            throw new SQLException("Cannot drop the table, because it does not exist.", "S0005", 3701);
        }
        checker.check(sql);
        if (begun) {
            uncommitted.add(sql);
        }
    }

    private void failIfAsked(String sql) throws SQLException {
        for (Failure failure : List.copyOf(failures)) {
            if (sql.startsWith(failure.start())) {
                failures.remove(failure);
                SQLException error = failure.error();
                // Drivers repeat the statement, secrets and all.
                throw new SQLException(error.getMessage() + " in " + sql, error.getSQLState(), error.getErrorCode());
            }
        }
    }
}
