package weir.file;

import weir.message.Message;
import weir.table.LineBlock;

/** What has been split off a file, and is yet to be parsed. */
sealed interface Scanned permits FileMessage, Scanned.ScannedLines {
    /**
     * Messages that become objects only if they have to.
     *
     * @param number that of the file
     * @param firstOffset see {@link FileMessage#message}
     */
    record ScannedLines(String file, int number, long firstOffset, LineBlock block) implements Scanned {
        FileMessage message(int line) {
            Message message = Message.ofLine(number, firstOffset + line, block.copyOf(line));
            return new FileMessage(file, block.firstLine() + line, message, null, null);
        }
    }
}
