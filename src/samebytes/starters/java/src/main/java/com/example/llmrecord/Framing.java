package com.example.llmrecord;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import okio.Buffer;

/**
 * Streams that cut a response into JSON texts, and hold only the one that is unfinished. Closing
 * one gives the last.
 */
final class Framing {
  static final String JSON_TYPE = "application/json";

  private Framing() {}

  static OutputStream of(String mediaType, String contentEncoding, Consumer<String> found) {
    if ("gzip".equalsIgnoreCase(contentEncoding)) {
      return new Zipped(of(mediaType, null, found));
    }
    return switch (mediaType) {
      case JSON_TYPE -> new WholeText(found);
      case "text/event-stream" -> new ServerSentEvents(found);
      case "application/vnd.amazon.eventstream" -> new AwsEventStream(found);
      default -> OutputStream.nullOutputStream();
    };
  }

  private static String withoutByteOrderMark(ByteArrayOutputStream bytes) {
    String text = bytes.toString(UTF_8);
    return text.startsWith("\ufeff") ? text.substring(1) : text;
  }

  private static final class Zipped extends ByteArrayOutputStream {
    private final OutputStream unzipped;

    Zipped(OutputStream unzipped) {
      this.unzipped = unzipped;
    }

    @Override
    public void close() throws IOException {
      try (unzipped;
          var in = new GZIPInputStream(new ByteArrayInputStream(buf, 0, count))) {
        in.transferTo(unzipped);
      } catch (EOFException ignored) {
        // It was cut off, and what came still counts.
      }
    }
  }

  private static final class WholeText extends ByteArrayOutputStream {
    private final Consumer<String> found;

    WholeText(Consumer<String> found) {
      this.found = found;
    }

    @Override
    public void close() {
      found.accept(withoutByteOrderMark(this));
    }
  }

  /** Bedrock's frames: the length, the headers' length, a checksum, headers, JSON, a checksum. */
  private static final class AwsEventStream extends OutputStream {
    private static final int START = 12;
    private static final int END = 4;

    private final Consumer<String> found;
    private final Buffer frame = new Buffer();
    private long length = Long.MAX_VALUE;

    AwsEventStream(Consumer<String> found) {
      this.found = found;
    }

    @Override
    public void write(int next) throws IOException {
      if (frame.writeByte(next).size() == START) {
        length = frame.peek().readInt();
      } else if (frame.size() == length) {
        ByteBuffer whole = ByteBuffer.wrap(frame.readByteArray());
        int start = START + whole.getInt(Integer.BYTES);
        String text = new String(whole.array(), start, whole.limit() - END - start, UTF_8);
        // InvokeModel wraps the model's own events.
        String wrapped = Reply.parse(text).path("bytes").stringValue(null);
        found.accept(
            wrapped == null ? text : new String(Base64.getDecoder().decode(wrapped), UTF_8));
      }
    }
  }

  /** By the rules of WHATWG's HTML standard, but that an unfinished last event counts too. */
  private static final class ServerSentEvents extends OutputStream {
    private static final String DATA = "data:";

    private final Consumer<String> found;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private String data = "";
    private boolean afterCr;

    ServerSentEvents(Consumer<String> found) {
      this.found = found;
    }

    @Override
    public void write(int next) {
      if (next != '\r' && next != '\n') {
        line.write(next);
      } else if (next == '\r' || !afterCr) {
        endLine();
      }
      afterCr = next == '\r';
    }

    @Override
    public void close() {
      endLine();
      endLine();
    }

    private void endLine() {
      String text = withoutByteOrderMark(line);
      line.reset();
      if (text.startsWith(DATA)) {
        data += text.substring(DATA.length()) + "\n";
      } else if (text.isEmpty()) {
        found.accept(data);
        data = "";
      }
    }
  }
}
