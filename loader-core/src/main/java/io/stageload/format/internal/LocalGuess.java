package io.stageload.format.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.stageload.data.internal.Batch;
import io.stageload.error.BadDataException;
import io.stageload.schema.Column;
import io.stageload.schema.DataType;
import io.stageload.schema.DataType.Kind;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the spellings that read every value of a column whose values are not all plain. */
final class LocalGuess {
    /** No value can settle its century. With periods, it is more likely a version. */
    private static final Pattern SHORT_YEAR = Pattern.compile(
            "(?i)(\\d\\d?/\\d\\d?/|\\d\\d\\.\\d\\d\\.|\\d\\d?-(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-)\\d\\d( \\d\\d?:.*)?");

    /** Groups of three digits with no fraction: a phone number or an address, unless the file says otherwise. */
    private static final Pattern MAY_BE_A_CODE = Pattern.compile("\\d{1,3}([ .]\\d{3})*");

    private final String name;
    private final String format;
    private final @Nullable DataType given;
    private final Map<LocalSpelling, TypeGuess> readings = new EnumMap<>(LocalSpelling.class);
    private boolean shortYears = true;
    private boolean mayBeCodes = true;
    private boolean readingsDiffer;
    private boolean respellsAny;
    private String example = "";

    /**
     * @param allowed the spellings that the format leaves open
     * @param format the class whose options a message names
     */
    LocalGuess(String name, @Nullable DataType given, Set<LocalSpelling> allowed, String format) {
        this.name = name;
        this.format = format;
        this.given = given;
        allowed.stream()
                .filter(spelling ->
                        given == null || spelling.isNumber() == given.kind().isNumber())
                .forEach(spelling -> readings.put(spelling, new TypeGuess(name, ReadContext.NONE)));
        shortYears = readings.containsKey(LocalSpelling.DAY_FIRST);
    }

    static boolean appliesTo(DataType type) {
        return type.kind().isNumber()
                || Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT).contains(type.kind());
    }

    boolean isOpen() {
        return shortYears || !readings.isEmpty();
    }

    /** @param lenient whether a value that no spelling reads is passed over, to be refused by itself later */
    void add(String value, boolean lenient) {
        Map<LocalSpelling, String> plain = new EnumMap<>(LocalSpelling.class);
        readings.keySet()
                .forEach(spelling ->
                        Optional.ofNullable(spelling.plain(value)).ifPresent(text -> plain.put(spelling, text)));
        boolean shortYear = shortYears && SHORT_YEAR.matcher(value).matches();
        if (plain.isEmpty() && !shortYear && lenient) {
            return;
        }
        shortYears = shortYear;
        mayBeCodes = mayBeCodes
                && value.length() < 100
                && MAY_BE_A_CODE.matcher(value).matches();
        readings.keySet().retainAll(plain.keySet());
        plain.forEach((spelling, text) -> {
            respellsAny |= !text.equals(value);
            byte[] bytes = text.getBytes(UTF_8);
            Objects.requireNonNull(readings.get(spelling)).addText(bytes, 0, bytes.length);
        });
        readings.values().removeIf(guess -> given == null && !guess.isOpen());
        if (example.isEmpty() || (!readingsDiffer && Set.copyOf(plain.values()).size() > 1)) {
            example = value;
            readingsDiffer = Set.copyOf(plain.values()).size() > 1;
        }
    }

    /** False for plain numbers that only a bad value among them brought here. */
    boolean respellsAny() {
        return respellsAny;
    }

    /** The spelling that this column's values leave no doubt of. */
    Optional<LocalSpelling> certain() {
        boolean hasValues = !example.isEmpty();
        return hasValues && (readings.size() == 1 || !readingsDiffer) && !(mayBeCodes && given == null)
                ? readings.keySet().stream().findFirst()
                : Optional.empty();
    }

    /**
     * Empty if the column is text.
     *
     * @param elsewhere the spellings of the files' other columns, which decide between those of numbers
     * @throws BadDataException if it stays ambiguous
     */
    Optional<LocalSpelling> settle(Set<LocalSpelling> elsewhere, String file) {
        if (certain().isPresent() || example.isEmpty()) {
            return certain();
        }
        if (shortYears) {
            throw ambiguous(file, "has a year of two digits", "withDateFormat or " + format + ".withTimestampFormat");
        }
        List<LocalSpelling> shared = readings.keySet().stream()
                .filter(each -> each.isNumber() && elsewhere.contains(each))
                .toList();
        if (shared.size() == 1 && !(given == null && example.contains(" "))) {
            return Optional.of(shared.get(0));
        }
        if (readings.size() < 2 || !readingsDiffer) {
            return Optional.empty();
        }
        throw readings.containsKey(LocalSpelling.DECIMAL_POINT)
                ? ambiguous(file, "may have a fraction, or thousands", "withDecimalMark")
                : ambiguous(
                        file,
                        "may have its day or its month first",
                        example.contains(":") ? "withTimestampFormat" : "withDateFormat");
    }

    Column column(LocalSpelling spelling) {
        return given != null
                ? Column.of(name, given)
                : Objects.requireNonNull(readings.get(spelling)).column();
    }

    private BadDataException ambiguous(String file, String problem, String option) {
        return new BadDataException(file + ", column \"" + name + "\": " + Batch.show(example) + " " + problem
                + ", and no other value settles that. Say which with " + format + "." + option
                + ", or keep it as text with columnType(name, TEXT).");
    }
}
