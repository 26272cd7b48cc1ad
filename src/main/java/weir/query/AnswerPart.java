package weir.query;

import weir.codec.Decoder;
import weir.codec.Encoder;

/** What some partitions contribute to an answer. Parts merge in any order, also after being written and read. */
public interface AnswerPart<P extends AnswerPart<P>> {
    /** @param other of other partitions; it must not be used afterwards */
    void merge(P other);

    void write(Encoder out);

    /** Fills a new part. */
    void read(Decoder in);
}
