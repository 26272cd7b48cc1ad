package weir.query.archive;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.value.Fields;
import weir.value.Path;

/** The names that an archive's rows have had, within limits, to tell a misspelt column from one that is empty. */
public final class SeenColumns {
    private static final int MOST_NAMES = 10_000;
    private static final int MOST_CHARACTERS = 100_000;

    private static final class NameTree {
        final Map<String, NameTree> members = new LinkedHashMap<>();
    }

    private final NameTree root = new NameTree();
    private int names;
    private int characters;

    SeenColumns(byte @Nullable [] stored) {
        if (stored != null) {
            add(Decoder.versioned(stored).fields());
        }
    }

    /** Returns whether the row brought a new name. */
    boolean add(Fields row) {
        int before = names;
        add(root, row);
        return names > before;
    }

    private void add(NameTree parent, Fields fields) {
        for (int at = 0; at < fields.size(); at++) {
            String name = fields.name(at);
            NameTree node = parent.members.get(name);
            if (node == null && names < MOST_NAMES && characters + name.length() <= MOST_CHARACTERS) {
                node = new NameTree();
                parent.members.put(name, node);
                names++;
                characters += name.length();
            }
            if (node != null && fields.value(at) instanceof Fields members) {
                add(node, members);
            }
        }
    }

    /** What lies within arrays is not recorded. */
    public boolean has(Path column) {
        NameTree node = root;
        for (int depth = 0; node != null && depth < column.depth(); depth++) {
            node = column.steps().get(depth).name() == null ? null : node.members.get(column.name(depth));
        }
        return node != null;
    }

    /** The paths of up to that many leaf columns. */
    public List<Path> paths(int most) {
        List<Path> paths = new ArrayList<>();
        collect(root, Path.ROOT, paths, most);
        return paths;
    }

    private static void collect(NameTree parent, Path place, List<Path> paths, int most) {
        parent.members.forEach((name, node) -> {
            if (paths.size() < most && node.members.isEmpty()) {
                paths.add(place.then(name));
            } else if (paths.size() < most) {
                collect(node, place.then(name), paths, most);
            }
        });
    }

    byte[] toBytes() {
        return Encoder.versioned().value(tree(root)).toBytes();
    }

    private static Fields tree(NameTree parent) {
        Fields.Builder tree = new Fields.Builder();
        parent.members.forEach((name, node) -> tree.put(name, tree(node)));
        return tree.build();
    }
}
