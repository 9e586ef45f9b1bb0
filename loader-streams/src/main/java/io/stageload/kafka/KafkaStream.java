package io.stageload.kafka;

import io.stageload.debezium.DebeziumFormat;
import io.stageload.debezium.internal.Events;
import io.stageload.error.BadSpecException;
import io.stageload.stream.MessageReader;
import io.stageload.stream.MessageStream;
import io.stageload.stream.StreamRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The committed records of Kafka topics, for a {@link io.stageload.stream.StreamLoad}. Offsets live in the ledger and commit with the rows.
 * A run reads every partition itself and joins no group, so there is no rebalance to lose or repeat a record in.
 * Immutable.
 */
public final class KafkaStream implements MessageStream<KafkaOffsets> {
    private final Map<String, Object> settings;
    private final List<String> topics;
    private final KafkaDecoder decoder;
    private final String name;
    private final boolean fromEnd;

    private KafkaStream(
            Map<String, Object> settings, List<String> topics, KafkaDecoder decoder, String name, boolean fromEnd) {
        this.settings = settings;
        this.topics = topics;
        this.decoder = decoder;
        this.name = name;
        this.fromEnd = fromEnd;
    }

    /**
     * Each record is a JSON object, for the table that has its topic's name. One with no value has no row.
     *
     * @param settings of the consumer. With a {@code group.id}, committed offsets are also reported to that group.
     */
    public static KafkaStream of(Map<String, ?> settings, String... topics) {
        if (topics.length == 0) {
            throw new BadSpecException("Name a topic to read.");
        }
        Map<String, Object> all = new HashMap<>(settings);
        all.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        all.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        all.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        all.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        all.putIfAbsent(ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
        KafkaDecoder json = record -> record.value() == null
                ? List.of()
                : List.of(StreamRow.ofJson(record.value()).forTable(record.topic()));
        return new KafkaStream(all, List.of(topics), json, "kafka", false);
    }

    public KafkaStream decoder(KafkaDecoder decoder) {
        return new KafkaStream(settings, topics, decoder, name, fromEnd);
    }

    /** The records are Debezium's events, each for a table such as {@code public.orders}. */
    public KafkaStream debezium(DebeziumFormat format) {
        ThreadLocal<Events> events = ThreadLocal.withInitial(() -> new Events(format.hints()));
        return decoder(record -> events.get().rows(record.key(), record.value()));
    }

    /** The position's name in the ledger, in place of {@code kafka}. Two streams into one table need two. */
    public KafkaStream named(String name) {
        return new KafkaStream(settings, topics, decoder, name, fromEnd);
    }

    /** Has a table with no position begin after the records that are there now. By default it gets them all. */
    public KafkaStream fromEnd() {
        return new KafkaStream(settings, topics, decoder, name, true);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public KafkaOffsets start() {
        try (KafkaConsumer<byte[], byte[]> consumer = connect()) {
            Set<TopicPartition> partitions = KafkaReader.partitionsOf(topics, consumer);
            return new KafkaOffsets(fromEnd ? consumer.endOffsets(partitions) : consumer.beginningOffsets(partitions));
        }
    }

    @Override
    public KafkaOffsets parse(String text) {
        return KafkaOffsets.parse(text);
    }

    @Override
    public MessageReader<KafkaOffsets> open(KafkaOffsets from) {
        KafkaConsumer<byte[], byte[]> consumer = connect();
        try {
            return new KafkaReader(
                    consumer, topics, decoder, from, settings.containsKey(ConsumerConfig.GROUP_ID_CONFIG));
        } catch (RuntimeException e) {
            consumer.close();
            throw e;
        }
    }

    private KafkaConsumer<byte[], byte[]> connect() {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** The settings may hold a password. */
    @Override
    public String toString() {
        return "Kafka " + topics;
    }
}
