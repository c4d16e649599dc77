# frozen_string_literal: true

require 'digest'

require_relative 'llm_fingerprint/canonicalizer'
require_relative 'llm_fingerprint/reply'

# The five operations of samebytes, and its log record. Ids such as REF-1 name its clauses.
#
# A fragment is { source:, content: } and a link is { name:, digest: }, with symbols for keys.
# A string's bytes are read as UTF-8, whatever encoding it is tagged with.
module LlmFingerprint
  # The input is invalid. The message never quotes it, so it is safe to log.
  class Refusal < StandardError
    # The spec's name for the reason, such as "lone-surrogate".
    attr_reader :code

    def initialize(message = nil, code = 'invalid-json')
      super(message)
      @code = code
    end
  end

  PREFIX = 'prefix'
  TOOLS = 'tool_schemas'
  private_constant :PREFIX, :TOOLS, :Canonicalizer, :Double, :Reply, :Strings

  class << self
    # The RFC 8785 form of one JSON text.
    # @param json [String]
    # @return [String]
    def canonicalize(json)
      Canonicalizer.new(utf8(json)).canonical
    end

    # "sha256:" and the digest of the canonical bytes (FP-1).
    # @param json [String]
    # @return [String]
    def fingerprint(json)
      "sha256:#{Digest::SHA256.hexdigest(canonicalize(json))}"
    end

    # A link for each category of the prompt, one for the tools, and one over them all.
    # @param fragments [Array<Hash>]
    # @param tool_serial [String, nil]
    # @return [Array<Hash>]
    def chain(fragments, tool_serial = nil)
      links = category_links(fragments)
      links << link(TOOLS, utf8(tool_serial)) if tool_serial # CHAIN-5
      links << link(PREFIX, digests(links).values.join) if links.any? # CHAIN-6
      links
    end

    # The name of a link that differs, comparing by name.
    # @param current [Array<Hash>]
    # @param previous [Array<Hash>, nil]
    # @return [String, nil]
    def invalidation(current, previous)
      return unless previous # INV-1

      now = digests(current)
      before = digests(previous)
      changed = now.keys.find { |name| now[name] != before[name] } # INV-2
      changed || (before.keys - now.keys).first # INV-3, INV-4
    end

    # Where two chains part and how, comparing by position.
    # @param current [Array<Hash>]
    # @param previous [Array<Hash>, nil]
    # @return [Hash, nil] { index:, category:, kind: }
    def divergence(current, previous)
      return unless previous # DIV-1

      now = digests(current)
      before = digests(previous)
      index = first_difference(now.values, before.values) # DIV-2
      return unless index # DIV-1

      kind, category = cause(now.keys, before.keys, index)
      { index:, category:, kind: }
    end

    # What to log for one call. No body makes it raise: one with no fingerprint gets a nil
    # :request_fp, and :refused says why.
    # @param body [String] the bytes that were sent, not the Hash that they were made from
    # @param response [String, Hash, nil] its body, as JSON, server-sent events or parsed; nil if none came
    # @param template_version [String, nil]
    # @return [Hash] for JSON.generate
    def record(body, response = nil, template_version: nil)
      Reply.read(response) => { model: response_model, usage: }
      { request_fp: nil, template_version:, requested_model: Reply.requested_model(body), response_model: }
        .merge(fingerprint_or_why_not(body), { usage: }.compact)
    end

    private

    def fingerprint_or_why_not(body)
      { request_fp: fingerprint(body) }
    rescue Refusal => e
      { refused: e.code }
    end

    def utf8(string)
      text = string.dup.force_encoding(Encoding::UTF_8)
      raise Refusal, 'the text is not UTF-8' unless text.valid_encoding? # REF-5, CHAIN-7

      text
    end

    def category_links(fragments)
      groups = fragments.group_by { |fragment| category(fragment.fetch(:source)) } # CHAIN-3
      groups.map do |name, group|
        link(name, group.map { |fragment| utf8(fragment.fetch(:content)) }.join("\n\n")) # CHAIN-4
      end
    end

    def category(source)
      piece = utf8(source).split('::').last || '' # CHAIN-1
      name = piece.each_char.map(&:downcase).join # CHAIN-2
      return name unless [PREFIX, TOOLS].include?(name)

      raise Refusal.new("the category #{name} is reserved", 'reserved-category') # CHAIN-7
    end

    def link(name, text) = { name:, digest: Digest::SHA256.hexdigest(text) }

    def digests(links) = links.to_h { |link| link.fetch_values(:name, :digest) }.except(PREFIX)

    def first_difference(left, right)
      [left.size, right.size].max.times.find { |index| left[index] != right[index] }
    end

    def cause(now, before, index)
      c = now[index]
      p = before[index]
      added = now - before
      removed = before - now
      return ['changed', c] if c == p # DIV-3
      return ['removed', p] if removed.include?(p) # DIV-4
      return ['added', c] if added.include?(c) # DIV-5
      return ['removed', removed.first] unless c # DIV-6
      return ['added', added.first] unless p # DIV-7

      ['moved', c] # DIV-8
    end
  end
end
