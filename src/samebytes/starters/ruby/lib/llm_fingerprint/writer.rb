# frozen_string_literal: true

require_relative 'double'

module LlmFingerprint
  # Writes what Reader has read, as RFC 8785 prescribes.
  module Writer
    LITERALS = { true => 'true', false => 'false', nil => 'null' }.freeze
    # STR-2
    ESCAPES = (0..0x1f).to_h { |code| [code.chr, format('\u%04x', code)] }.merge(
      '"' => '\"', '\\' => '\\\\',
      "\b" => '\b', "\t" => '\t', "\n" => '\n', "\f" => '\f', "\r" => '\r'
    ).freeze

    class << self
      def write(value)
        case value
        when Hash then "{#{members(value).join(',')}}"
        when Array then "[#{value.map { |element| write(element) }.join(',')}]" # ARR-1
        when String then %("#{value.gsub(/["\\\x00-\x1f]/, ESCAPES)}")
        when Float then Double.text(value)
        else LITERALS.fetch(value)
        end
      end

      private

      # KEY-1: big-endian bytes sort as their code units do.
      def members(object)
        sorted = object.sort_by { |name, _| name.encode(Encoding::UTF_16BE).b }
        sorted.map { |name, value| "#{write(name)}:#{write(value)}" }
      end
    end
  end
end
