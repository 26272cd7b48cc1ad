package weir.value;

import java.util.HashMap;
import java.util.Map;

/** Builds a nested object from paths of names. What is put later replaces whatever stands in its way. */
public final class TreeBuilder {
    private final Fields.Builder members;
    private Map<String, TreeBuilder> branches = Map.of();

    public TreeBuilder() {
        members = new Fields.Builder();
    }

    /** @param expected about how many members it will get */
    public TreeBuilder(int expected) {
        members = new Fields.Builder(expected);
    }

    public TreeBuilder put(String name, Value value) {
        members.put(name, value);
        if (!branches.isEmpty()) {
            branches.remove(name);
        }
        return this;
    }

    public TreeBuilder putAll(Fields fields) {
        for (int at = 0; at < fields.size(); at++) {
            put(fields.name(at), fields.value(at));
        }
        return this;
    }

    public TreeBuilder put(Path path, Value value) {
        TreeBuilder parent = this;
        for (int depth = 0; depth < path.depth() - 1; depth++) {
            parent = parent.branch(path.name(depth));
        }
        parent.put(path.name(path.depth() - 1), value);
        return this;
    }

    private TreeBuilder branch(String name) {
        TreeBuilder branch = branches.get(name);
        if (branch == null) {
            branch = new TreeBuilder().putAll(members.get(name) instanceof Fields there ? there : Fields.EMPTY);
            members.put(name, Fields.EMPTY);
            branches = branches.isEmpty() ? new HashMap<>() : branches;
            branches.put(name, branch);
        }
        return branch;
    }

    public Fields build() {
        branches.forEach((name, branch) -> members.put(name, branch.build()));
        return members.build();
    }
}
