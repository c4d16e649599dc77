import static java.nio.charset.StandardCharsets.UTF_8;

import com.apicatalog.jcs.Jcs;
import java.io.StringReader;

class Titanium1 implements Adapter.Library {
  @Override
  public byte[] canonicalize(byte[] data) {
    var text = new StringReader(new String(data, UTF_8));
    return Jcs.canonize(Adapter.JSON.createReader(text).readValue()).getBytes(UTF_8);
  }
}
