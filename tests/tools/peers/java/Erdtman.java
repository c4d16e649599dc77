import org.erdtman.jcs.JsonCanonicalizer;

class Erdtman implements Adapter.Library {
  @Override
  public byte[] canonicalize(byte[] data) throws Exception {
    return new JsonCanonicalizer(data).getEncodedUTF8();
  }
}
