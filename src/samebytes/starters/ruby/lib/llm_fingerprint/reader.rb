# frozen_string_literal: true

require 'strscan'

require_relative 'double'

module LlmFingerprint
  # Reads exactly one JSON text of RFC 8259 (REF-4). Every number becomes a Float.
  class Reader
    MAX_DEPTH = 100 # RULE-4
    SPACE = /[ \t\n\r]*+/
    NUMBER = /(-?)(0|[1-9]\d*+)(?:\.(\d++))?(?:[eE]([+-]?\d++))?/
    LITERALS = { 'true' => true, 'false' => false, 'null' => nil }.freeze
    ESCAPES = {
      '"' => '"', '\\' => '\\', '/' => '/',
      'b' => "\b", 'f' => "\f", 'n' => "\n", 'r' => "\r", 't' => "\t"
    }.freeze

    def initialize(text)
      @scanner = StringScanner.new(text)
      @scanner.skip("\uFEFF")
    end

    def read
      result = value(0)
      @scanner.skip(SPACE)
      refuse('expected the end of the text') unless @scanner.eos?
      result
    end

    private

    def value(depth)
      return string if accept('"')
      return object(depth + 1) if accept('{')
      return array(depth + 1) if accept('[')
      return LITERALS[@scanner.matched] if accept(/true|false|null/)
      return number if accept(NUMBER)

      refuse('expected a value')
    end

    def object(depth)
      members = {}
      each_item('}', depth) do
        expect('"')
        name = string
        refuse('an object repeats a name') if members.key?(name) # REF-3
        expect(':')
        members[name] = value(depth)
      end
      members
    end

    def array(depth)
      elements = []
      each_item(']', depth) { elements << value(depth) }
      elements
    end

    def each_item(closer, depth)
      refuse("nesting is deeper than #{MAX_DEPTH}") if depth > MAX_DEPTH
      return if accept(closer)

      yield
      yield while accept(',')
      expect(closer)
    end

    def string
      text = +''
      text << (@scanner.scan(/[^"\\\x00-\x1f]++/) || escape) until @scanner.skip('"')
      text
    end

    # STR-1
    def escape
      return ESCAPES[@scanner[1]] if @scanner.skip(%r{\\(["\\/bfnrt])})

      refuse('a string is malformed') unless @scanner.skip(/(?:\\u\h{4})++/)
      units = @scanner.matched.scan(/\h{4}/).map(&:hex)
      utf16 = units.pack('n*').force_encoding(Encoding::UTF_16BE)
      refuse('a string has a lone surrogate') unless utf16.valid_encoding? # REF-1
      utf16.encode(Encoding::UTF_8)
    end

    def number
      sign, whole, fraction, exponent = @scanner.values_at(1, 2, 3, 4).map(&:to_s)
      magnitude = Double.nearest(whole + fraction, exponent.to_i - fraction.size)
      refuse('a number is too large for a double') if magnitude.infinite? # REF-2
      sign.empty? ? magnitude : -magnitude
    end

    def accept(token)
      @scanner.skip(SPACE)
      @scanner.skip(token)
    end

    def expect(token) = accept(token) || refuse("expected #{token}")

    def refuse(reason) = raise(Refusal, "#{reason} at byte #{@scanner.pos}")
  end
end
