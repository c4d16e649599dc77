import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonObject;
import jakarta.json.spi.JsonProvider;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.StringReader;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** An adapter for the Library that the first argument names. */
public class Adapter {
  /** Held once, since each static method of Json searches for it again. */
  static final JsonProvider JSON = JsonProvider.provider();

  interface Library {
    byte[] canonicalize(byte[] data) throws Exception;
  }

  static Map<String, Object> answer(JsonObject request, Library library) {
    if (request.getString("op").equals("hello")) {
      String name = library.getClass().getName();
      return Map.of("result", Map.of("protocol", 1, "name", name, "ops", List.of("canonicalize")));
    }
    byte[] data = Base64.getDecoder().decode(request.getString("json_base64"));
    try {
      return Map.of("result", Base64.getEncoder().encodeToString(library.canonicalize(data)));
    } catch (Exception refusal) {
      return Map.of("refused", refusal.toString());
    }
  }

  public static void main(String[] args) throws Exception {
    var library = (Library) Class.forName(args[0]).getDeclaredConstructor().newInstance();
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var answers = new PrintStream(System.out, true, UTF_8);
    for (String line; (line = requests.readLine()) != null; ) {
      JsonObject request = JSON.createReader(new StringReader(line)).readObject();
      var answer = JSON.createObjectBuilder(answer(request, library));
      answers.println(answer.add("id", request.get("id")).build());
    }
  }
}
