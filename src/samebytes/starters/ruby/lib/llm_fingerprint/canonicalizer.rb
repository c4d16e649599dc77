# frozen_string_literal: true

require 'strscan'

require_relative 'double'
require_relative 'strings'

module LlmFingerprint
  # Reads exactly one JSON text of RFC 8259 (REF-4), and writes each value as soon as it is read.
  class Canonicalizer
    MAX_DEPTH = 100 # RULE-4
    # The regexp engine takes 40 bytes of stack for each repetition, so long runs are searched past.
    NOT_SPACE = /(?=[^ \t\n\r])|\z/
    # Tokens that are canonical as they stand. A double keeps any 15 digits.
    FINISHED = /
      "[^"\\\x00-\x1f]{0,24}" | true | false | null |
      (?:0 | -?[1-9]\d{0,14} | -?[1-9]\d{0,6}\.\d{0,7}[1-9] | -?0\.(?!0{6})\d{0,14}[1-9]) (?![\d.eE])
    /x
    NUMBER_END = /(?=[^-+.\deE])|\z/

    def initialize(text)
      @scanner = StringScanner.new(text.delete_prefix("\uFEFF").b)
    end

    def canonical
      text = value(0)
      skip_space
      refuse('expected the end of the text') unless @scanner.eos?
      text.force_encoding(Encoding::UTF_8)
    end

    private

    def value(depth)
      @scanner.scan(FINISHED) ||
        case @scanner.peek(1)
        when '"' then %("#{string}")
        when '{' then object(depth + 1)
        when '[' then array(depth + 1)
        when ' ', "\t", "\n", "\r" then skip_space && value(depth)
        else number
        end
    end

    def object(depth)
      members = {}
      each_item('}', depth) do
        name = string
        order = Strings.order(name)
        refuse('an object repeats a name', 'duplicate-name') if members.key?(order) # REF-3
        expect(':')
        members[order] = %("#{name}":#{value(depth)})
      end
      "{#{members.keys.sort!.map! { |order| members[order] }.join(',')}}"
    end

    def array(depth)
      text = String.new
      each_item(']', depth) { text << value(depth) << ',' } # ARR-1
      "[#{text.chop!}]"
    end

    def each_item(closer, depth)
      refuse("nesting is deeper than #{MAX_DEPTH}", 'too-deep') if depth > MAX_DEPTH
      @scanner.pos += 1
      return if accept(closer)

      yield
      yield while accept(',')
      expect(closer)
    end

    def number = Double.canonical(@scanner.scan_until(NUMBER_END)) || refuse('expected a value')

    # The canonical text between the quotes.
    def string
      expect('"')
      text = String.new
      run = plain_run
      while run.end_with?('\\')
        text << run.chop! << escape
        run = plain_run
      end
      text << (run.delete_suffix!('"') || refuse('a string has a control character'))
    end

    # STR-3. It ends with the quote, backslash or control character that stopped it.
    def plain_run = @scanner.scan_until(Strings::SPECIAL) || refuse('a string has no end')

    # STR-1
    def escape
      return Strings::SHORT_ESCAPES[@scanner.matched] if @scanner.skip(%r{["\\/bfnrt]})
      return Strings.pair(@scanner[1].hex, @scanner[2].hex) if @scanner.skip(Strings::PAIR)

      refuse('an escape is malformed') unless @scanner.skip(/u(\h{4})/)
      Strings.character(@scanner[1].hex) || refuse('a string has a lone surrogate', 'lone-surrogate') # REF-1
    end

    # DOC-2
    def skip_space = @scanner.skip_until(NOT_SPACE)

    def accept(token) = @scanner.skip(token) || (skip_space && @scanner.skip(token))

    def expect(token) = accept(token) || refuse("expected #{token}")

    def refuse(reason, code = 'invalid-json') = raise(Refusal.new("#{reason} at byte #{@scanner.pos}", code))
  end
end
