package io.stageload.debezium.internal;

import io.stageload.error.BadDataException;
import io.stageload.stream.Message;
import io.stageload.stream.MessageReader;
import io.stageload.stream.StreamPosition;
import io.stageload.stream.StreamRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** One run of the embedded engine, as a stream's messages. */
public final class EngineReader<P extends StreamPosition<P>> implements MessageReader<P> {
    /** Debezium does not tell where the log ends, so this much silence counts as its end. */
    private static final long QUIET = Duration.ofSeconds(2).toNanos();

    /** The engine connects to the log only after it has started, so silence before its first record says little. */
    private static final long QUIET_AT_FIRST = Duration.ofSeconds(30).toNanos();

    private static final String NEW_KEY_HEADER = "__debezium.newkey";

    private record Checkpoint(LogState state, Engine.Delivery last) {}

    private final Function<LogState, P> wrap;
    private final Function<P, LogState> unwrap;
    private final HistoryFile history;
    private final Engine engine;
    private final JsonConverter converter = new JsonConverter();
    private final Events events = new Events(new Hints(null, Map.of(), Hints.Decimals.EITHER, false));
    private final Instant openedAt = Instant.now();
    private final long snapshot;
    private final Set<String> tables;
    private final Deque<String> toEmpty = new ArrayDeque<>();
    private final Deque<Checkpoint> checkpoints = new ArrayDeque<>();
    private final List<StreamRow> leavingKey = new ArrayList<>();
    private final LogState from;
    private BigInteger place;
    private Engine.@Nullable Delivery last;
    private long count;
    /** How long the engine has been waited on since its last row. Time spent loading is no silence. */
    private long silence;

    private boolean hasDelivered;
    private boolean passedOpening;

    public EngineReader(
            Map<String, String> settings, LogState from, Function<LogState, P> wrap, Function<P, LogState> unwrap)
            throws IOException, InterruptedException {
        this.wrap = wrap;
        this.unwrap = unwrap;
        this.from = from;
        this.place = from.place();
        this.tables = new HashSet<>(from.tables());
        this.snapshot = from.hasSnapshot() ? from.snapshot() : from.lastSnapshot() + 1;
        // A row that an earlier snapshot loaded may have been deleted since, which no event would tell.
        if (!from.hasSnapshot() && !settings.getOrDefault("snapshot.mode", "").matches("no_data|never")) {
            toEmpty.addAll(from.tables());
        }
        // Otherwise an explicit NULL would come as the column's default.
        converter.configure(Map.of("schemas.enable", true, "replace.null.with.default", false), false);
        this.history = new HistoryFile(from.hasSnapshot() ? from.history() : "");
        boolean started = false;
        try {
            this.engine = new Engine(settings, from.hasSnapshot() ? from.offset() : "", history.path());
            engine.start();
            started = true;
        } finally {
            if (!started) {
                history.close();
            }
        }
    }

    @Override
    public @Nullable Message next(Duration wait) throws InterruptedException {
        if (!toEmpty.isEmpty()) {
            return emptyTables();
        }
        long asked = System.nanoTime();
        Engine.Delivery delivery = engine.poll(wait);
        silence += System.nanoTime() - asked;
        if (delivery == null) {
            return null;
        }
        if (!hasDelivered) {
            hasDelivered = true;
            silence = 0;
        }
        SourceRecord record = delivery.event().record();
        Event event = decode(record);
        List<String> key = record.keySchema() == null
                ? List.of()
                : record.keySchema().fields().stream().map(Field::name).toList();
        if (event.is("d") && record.headers().lastWithName(NEW_KEY_HEADER) != null) {
            // Both halves go in one batch, since the new key may need the old one's unchanged values.
            leavingKey.addAll(Events.rows(
                    new Event(event.source(), List.of(event.changes().get(0).asBeforeImage())), key));
            return null;
        }
        List<StreamRow> rows = Events.rows(event, key);
        if (!rows.isEmpty()) {
            rows = Stream.concat(leavingKey.stream(), rows.stream()).toList();
            leavingKey.clear();
            tables.add(event.table());
            silence = 0;
            passedOpening |=
                    !event.is("r") && event.time().filter(openedAt::isBefore).isPresent();
        }
        if (leavingKey.isEmpty()) {
            advance(delivery, record.sourceOffset());
        }
        return new Message(origin(record), ++count, event.time().orElse(null), rows);
    }

    private void advance(Engine.Delivery delivery, Map<String, ?> offset) {
        Optional<BigInteger> reached = LogState.placeOf(offset).filter(next -> next.compareTo(place) >= 0);
        if (reached.isPresent()) {
            silence = place.signum() < 0 ? 0 : silence;
            place = reached.get();
            last = delivery;
        }
    }

    private Message emptyTables() {
        List<StreamRow> truncates = new ArrayList<>();
        Hints hints = new Hints(null, Map.of(), Hints.Decimals.EITHER, false);
        while (!toEmpty.isEmpty()) {
            truncates.add(StreamRow.ofOwn(new Change("t", Map.of(), Map.of(), hints, 0))
                    .forTable(toEmpty.remove()));
        }
        return new Message("the new snapshot, event", ++count, null, truncates);
    }

    private Event decode(SourceRecord record) {
        try {
            byte[] json = converter.fromConnectData(record.topic(), record.valueSchema(), record.value());
            return json == null ? Event.NONE : events.decode(json, 0, json.length);
        } catch (BadDataException e) {
            throw new BadDataException(
                    record.topic() + " at " + record.sourceOffset() + ": " + e.getMessage(), e.getCause());
        }
    }

    /** The same for a whole batch, whose errors then name the event's number in this run. */
    private static String origin(SourceRecord record) {
        return record.topic() + ", event";
    }

    /** Events that share the position's place are applied again, which changes nothing. */
    @Override
    public boolean lastIsIn(P position) {
        LogState saved = unwrap.apply(position);
        return saved.snapshot() == snapshot && place.signum() >= 0 && place.compareTo(saved.place()) < 0;
    }

    @Override
    public P position() {
        try {
            boolean moved = last != null;
            // Until the old rows are gone, the table is still as the old snapshot left it.
            LogState state = !toEmpty.isEmpty()
                    ? from
                    : new LogState(
                            snapshot,
                            Math.max(snapshot, from.lastSnapshot()),
                            place,
                            last == null
                                    ? from.offset()
                                    : Json.write(
                                            new TreeMap<>(last.event().record().sourceOffset())),
                            moved || from.hasSnapshot() ? history.packed() : "",
                            Set.copyOf(tables));
            if (last != null) {
                checkpoints.add(new Checkpoint(state, last));
            }
            return wrap.apply(state);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isCaughtUp() {
        boolean isQuiet = silence >= (hasDelivered ? QUIET : QUIET_AT_FIRST);
        return place.signum() >= 0 && leavingKey.isEmpty() && (passedOpening || isQuiet);
    }

    /** Only now may PostgreSQL let go of its log. */
    @Override
    public void acknowledge(P position) throws InterruptedException {
        Checkpoint safe = null;
        while (!checkpoints.isEmpty()
                && !unwrap.apply(position).isBefore(checkpoints.element().state())) {
            safe = checkpoints.remove();
        }
        if (safe != null) {
            safe.last().acknowledge();
        }
    }

    @Override
    public void close() throws IOException {
        try (history;
                converter) {
            engine.close();
        }
    }
}
