import com.example.llmrecord.RecordingInterceptor;
import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.helpers.ChatCompletionAccumulator;
import com.openai.models.chat.completions.ChatCompletionCreateParams;

/** Calls the OpenAI SDK through the hook, and prints a record of each call. */
public final class Example {
  private Example() {}

  public static void main(String[] args) {
    if (System.getenv().getOrDefault("OPENAI_BASE_URL", "").isEmpty()) {
      System.err.println("OPENAI_BASE_URL is not set. Run this under samebytes audit.");
      System.exit(2);
    }
    OpenAIClient client =
        OpenAIOkHttpClient.builder()
            .fromEnv()
            .addInterceptor(new RecordingInterceptor(System.out::println))
            .putHeader("samebytes-template-version", "greeting@1")
            .build();

    var params =
        ChatCompletionCreateParams.builder()
            .model("gpt-4o-mini")
            .temperature(1.0)
            .addUserMessage("Hello \ud83e\udd8a")
            .build();
    client.chat().completions().create(params);

    // The SDK adds "stream": true, so hashing params would give the wrong fingerprint.
    var completion = ChatCompletionAccumulator.create();
    try (var chunks = client.chat().completions().createStreaming(params)) {
      chunks.stream().forEach(completion::accumulate);
    }
    completion.chatCompletion(); // It throws unless the stream came whole.
    client.close();
  }
}
