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

      def events(body)
        return [body] unless body.is_a?(String)

        whole = parse(body)
        return [whole] if whole

        body.b.each_line.grep(/\Adata:/) { |line| parse(line.delete_prefix('data:')) }
      end

      # Anthropic's events wrap a "message" or name a fallback, and those of OpenAI Responses wrap a "response".
      def parts(event)
        top = hash_of(event)
        block = hash_of(top['content_block'])
        fallback = block['to'] if block['type'] == 'fallback'
        [top, top['message'], top['response'], fallback].map { |part| hash_of(part) }
      end

      def hash_of(value) = value.is_a?(Hash) ? value.transform_keys(&:to_s) : {}

      def parse(text)
        JSON.parse(text.dup.force_encoding(Encoding::UTF_8).scrub)
      rescue JSON::ParserError
        nil # such as [DONE], or an event that was cut off
      end
    end
  end
end
