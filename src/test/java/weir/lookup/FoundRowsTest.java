package weir.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Messages.json;
import static weir.testing.Messages.utf8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.lookup.LookupTable.Found;
import weir.reference.TableSource;
import weir.value.Fields;
import weir.value.Path;

class FoundRowsTest {
    private final LookupTable table = new LookupTable(
            new Lookup(
                    new TableSource(null, "prices"),
                    List.of(new Lookup.Matched("a", Path.of("a")), new Lookup.Matched("b", Path.of("b"))),
                    List.of(new Lookup.Added("price", "price")),
                    null),
            List.of());

    private void put(String a, String b, int price) {
        table.apply(null, utf8("{\"a\":\"%s\",\"b\":\"%s\",\"price\":%d}".formatted(a, b, price)));
    }

    private Found find(String a, String b) {
        return table.find((Fields) json("{\"a\":\"%s\",\"b\":\"%s\"}".formatted(a, b)), 0);
    }

    @Test
    void aRowIsDecodedOnceUntilItsTableChanges() {
        put("x", "yz", 1);
        put("xy", "z", 2);
        assertThat(find("x", "yz")).isSameAs(find("x", "yz"));
        assertThat(find("xy", "z").added()).isEqualTo(json("{\"price\":2}"));
        put("xyz", "w", 2);
        assertThat(find("xyz", "w").added()).isSameAs(find("xy", "z").added());
        put("x", "yz", 3);
        assertThat(find("x", "yz").added()).isEqualTo(json("{\"price\":3}"));
    }

    @Test
    void sharedCellsCountTowardsTheBound() {
        FoundRows rows = new FoundRows();
        Fields large = (Fields) json("{\"note\":\"" + "x".repeat(100_000) + "\"}");
        IntStream.range(0, 1000).forEach(row -> rows.shared(ByteBuffer.wrap(utf8("r" + row)), large));
        assertThat(rows.shared(ByteBuffer.wrap(utf8("r0")), Fields.EMPTY)).isSameAs(large);
        assertThat(rows.shared(ByteBuffer.wrap(utf8("r999")), Fields.EMPTY)).isSameAs(Fields.EMPTY);
    }

    @Test
    void aRememberedRowHoldsFromItsSinceToJustBeforeTheNext() {
        FoundRows rows = new FoundRows();
        rows.put("m", new Found(true, Fields.EMPTY, 10, 20));
        assertThat(IntStream.rangeClosed(9, 20).filter(time -> rows.get("m", time) != null))
                .containsExactlyElementsOf(IntStream.range(10, 20).boxed().toList());
    }

    @Test
    void itKeepsABoundedNumberOfRowsAndStillMovesThoseOnInTime() {
        FoundRows rows = new FoundRows();
        Fields added = (Fields) json("{\"note\":\"" + "x".repeat(100_000) + "\"}");
        IntStream.range(0, 1000).forEach(meter -> rows.put("m" + meter, new Found(true, added, 0, 10)));
        assertThat(rows.get("m999", 0)).isNull();
        assertThat(rows.get("m0", 10)).isNull();
        rows.put("m0", new Found(true, added, 10, 20));
        assertThat(rows.get("m0", 10)).isNotNull();
    }
}
