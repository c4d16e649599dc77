package com.example.llmfingerprint;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Makes and compares prefix chains. Ids such as CHAIN-1 name the clauses of samebytes. */
public final class Chains {
  /** One piece of a prompt, with the name of what produced it. */
  public record Fragment(String source, String content) {}

  /** The digest of one part of a prompt. */
  public record Link(String name, String digest) {}

  /** Where two chains part. The kind is "changed", "removed", "added" or "moved". */
  public record Divergence(int index, String category, String kind) {}

  private static final String PREFIX = "prefix";
  private static final String TOOLS = "tool_schemas";

  private Chains() {}

  /**
   * Returns a link for each category, one for the tools, and one over them all.
   *
   * @param toolSerial null if there are no tools
   * @throws RefusalException for a reserved category or a lone surrogate
   */
  public static List<Link> chain(List<Fragment> fragments, String toolSerial) {
    Map<String, String> contents =
        fragments.stream()
            .collect(
                groupingBy(
                    fragment -> category(fragment.source()),
                    LinkedHashMap::new, // CHAIN-3
                    mapping(Fragment::content, joining("\n\n")))); // CHAIN-4
    var links = new ArrayList<Link>();
    contents.forEach((name, text) -> links.add(link(name, text)));
    if (toolSerial != null) {
      links.add(link(TOOLS, toolSerial)); // CHAIN-5
    }
    if (!links.isEmpty()) {
      links.add(link(PREFIX, links.stream().map(Link::digest).collect(joining()))); // CHAIN-6
    }
    return List.copyOf(links);
  }

  /**
   * Compares two chains by name, and returns that of a part that differs.
   *
   * @param previous null if there is no previous chain
   */
  public static Optional<String> invalidation(List<Link> current, List<Link> previous) {
    if (previous == null) {
      return Optional.empty(); // INV-1
    }
    List<Link> now = withoutPrefix(current);
    List<Link> before = withoutPrefix(previous);
    return now.stream()
        .filter(link -> !before.contains(link)) // INV-2
        .map(Link::name)
        .findFirst()
        .or(() -> firstMissing(before, now)); // INV-3, INV-4
  }

  /**
   * Compares two chains by position, and returns the first place where their digests differ.
   *
   * @param previous null if there is no previous chain
   */
  public static Optional<Divergence> divergence(List<Link> current, List<Link> previous) {
    if (previous == null) {
      return Optional.empty(); // DIV-1
    }
    List<Link> now = withoutPrefix(current);
    List<Link> before = withoutPrefix(previous);
    for (int i = 0; i < Math.max(now.size(), before.size()); i++) {
      if (i == now.size()
          || i == before.size()
          || !now.get(i).digest().equals(before.get(i).digest())) {
        return Optional.of(explain(i, now, before)); // DIV-2
      }
    }
    return Optional.empty(); // DIV-1
  }

  private static Divergence explain(int index, List<Link> now, List<Link> before) {
    String c = index < now.size() ? now.get(index).name() : null;
    String p = index < before.size() ? before.get(index).name() : null;
    if (c != null && c.equals(p)) {
      return new Divergence(index, c, "changed"); // DIV-3
    }
    if (p != null && lacks(now, p)) {
      return new Divergence(index, p, "removed"); // DIV-4
    }
    if (c != null && lacks(before, c)) {
      return new Divergence(index, c, "added"); // DIV-5
    }
    if (c == null) {
      return new Divergence(index, firstMissing(before, now).orElseThrow(), "removed"); // DIV-6
    }
    if (p == null) {
      return new Divergence(index, firstMissing(now, before).orElseThrow(), "added"); // DIV-7
    }
    return new Divergence(index, c, "moved"); // DIV-8
  }

  private static String category(String source) {
    Bytes.requireWellFormed(source);
    String[] pieces = source.split("::"); // CHAIN-1: split drops empty pieces from the end
    String piece = pieces.length == 0 ? "" : pieces[pieces.length - 1];
    // CHAIN-2: on the whole piece, toLowerCase would look at a sigma's neighbours.
    String name =
        piece
            .codePoints()
            .mapToObj(c -> Character.toString(c).toLowerCase(Locale.ROOT))
            .collect(joining());
    if (PREFIX.equals(name) || TOOLS.equals(name)) {
      throw new RefusalException(
          "reserved-category", "the category " + name + " is reserved"); // CHAIN-7
    }
    return name;
  }

  private static Link link(String name, String text) {
    return new Link(name, Bytes.digest(Bytes.encode(text)));
  }

  private static List<Link> withoutPrefix(List<Link> chain) {
    return chain.stream().filter(link -> !PREFIX.equals(link.name())).toList();
  }

  private static boolean lacks(List<Link> chain, String name) {
    return chain.stream().noneMatch(link -> link.name().equals(name));
  }

  /** Returns the first name in {@code chain} that {@code other} lacks. */
  private static Optional<String> firstMissing(List<Link> chain, List<Link> other) {
    return chain.stream().map(Link::name).filter(name -> lacks(other, name)).findFirst();
  }
}
