# frozen_string_literal: true

module LlmFingerprint
  # How a string's characters are written, and how names sort. All text here is UTF-8 as bytes.
  module Strings
    # STR-2
    ESCAPES = (0..0x1f).to_h { |code| [code.chr, format('\u%04x', code)] }.merge(
      '"' => '\"', '\\' => '\\\\',
      "\b" => '\b', "\t" => '\t', "\n" => '\n', "\f" => '\f', "\r" => '\r'
    ).freeze
    SHORT_ESCAPES = %w[" \\ b f n r t].to_h { |letter| [letter, "\\#{letter}"] }.merge('/' => '/').freeze
    SPECIAL = /["\\\x00-\x1f]/
    PAIR = /u([dD][89abAB]\h\h)\\u([dD][c-fC-F]\h\h)/
    # KEY-2, KEY-1: unescaped UTF-8 sorts as UTF-16 does once the lead bytes of U+E000 to U+FFFF come last.
    REORDERED = ESCAPES.invert.merge("\xEE".b => "\xF5".b, "\xEF".b => "\xF6".b).freeze
    OUT_OF_ORDER = /\\u\h{4}|\\.|[\xEE\xEF]/n

    class << self
      # Nil for a surrogate.
      def character(code)
        return if code.between?(0xd800, 0xdfff)

        text = code.chr(Encoding::UTF_8).force_encoding(Encoding::BINARY)
        ESCAPES.fetch(text, text)
      end

      def pair(high, low) = character(0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00))

      # What to sort a canonical name by.
      def order(name) = (name.match?(OUT_OF_ORDER) ? name.gsub(OUT_OF_ORDER, REORDERED) : name).freeze
    end
  end
end
