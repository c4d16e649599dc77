import static java.nio.charset.StandardCharsets.UTF_8;

import com.apicatalog.jcs.Jcs;
import com.apicatalog.tree.io.Tree;
import com.apicatalog.tree.io.jakarta.JakartaParser;
import java.io.StringReader;

class Titanium3 implements Adapter.Library {
  @Override
  public byte[] canonicalize(byte[] data) throws Exception {
    var text = new StringReader(new String(data, UTF_8));
    Object value = Tree.read(new JakartaParser(Adapter.JSON.createParser(text)));
    return Jcs.canonize(value);
  }
}
