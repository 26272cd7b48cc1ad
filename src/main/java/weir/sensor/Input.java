package weir.sensor;

import weir.value.Wording;

/** One input of one device, which has a row in the catalog for each sensor that reads it. */
record Input(String device, String label) implements Comparable<Input> {
    static final String ANY_DEVICE = "*";

    /** Keeps a hash table fast where many inputs have one hash. */
    @Override
    public int compareTo(Input other) {
        int byDevice = device.compareTo(other.device);
        return byDevice != 0 ? byDevice : label.compareTo(other.label);
    }

    @Override
    public String toString() {
        return "input " + Wording.quote(label) + " of device " + Wording.quote(device);
    }
}
