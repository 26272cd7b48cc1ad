package weir.query;

import weir.codec.Decoder;
import weir.codec.Encoder;

/** What some partitions contribute to an answer. Parts combine in any order, also after a trip through their bytes. */
public interface Part<P extends Part<P>> {
    /** @param other of other partitions; it is spent afterwards */
    void merge(P other);

    void write(Encoder out);

    /** Fills a new part. */
    void read(Decoder in);
}
