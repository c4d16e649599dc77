# frozen_string_literal: true

require 'json'

module LlmFingerprint
  # The model and the token counts that a body names.
  module Reply
    class << self
      # { model:, usage: } of JSON text, server-sent events or a parsed Hash. Either may be nil.
      def read(body)
        parts = events(body).flat_map { |event| parts(event) }
        usages = parts.map { |part| part['usage'] }.grep(Hash).map(&:compact)
        { model: parts.filter_map { |part| model(part) }.last, usage: usages.reduce(:merge) }
      end

      def requested_model(body) = model(hash_of(parse(body)))

      private

      def model(part)
        name = part['model']
        name if name.is_a?(String) && name.valid_encoding? && !name.empty?
      end

      # The whole body if it is JSON, and otherwise each server-sent event, by WHATWG's HTML standard.
      def events(body)
        return [body] unless body.is_a?(String)

        whole = parse(body)
        return [whole] if whole

        text(body).gsub(/\r\n?/, "\n").split("\n\n").map { |event| parse(event.scan(/^data:(.*)/).join("\n")) }
      end

      # Anthropic's events wrap a "message" or name a fallback, and those of OpenAI Responses wrap a "response".
      def parts(event)
        top = hash_of(event)
        block = hash_of(top['content_block'])
        fallback = block['to'] if block['type'] == 'fallback'
        [top, top['message'], top['response'], fallback].map { |part| hash_of(part) }
      end

      def hash_of(value) = value.is_a?(Hash) ? value.transform_keys(&:to_s) : {}

      def text(body) = body.dup.force_encoding(Encoding::UTF_8).scrub.delete_prefix("\uFEFF")

      # JSON.parse refuses some lone surrogates, so a second try spoils every surrogate's escape.
      def parse(body)
        JSON.parse(text(body))
      rescue JSON::ParserError
        spoiled = text(body).gsub(/(?<=\\u)d/i, '0')
        parse(spoiled) if spoiled != text(body) # otherwise nil, as for [DONE] or an event that was cut off
      end
    end
  end
end
