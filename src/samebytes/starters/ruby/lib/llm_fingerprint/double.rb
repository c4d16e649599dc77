# frozen_string_literal: true

module LlmFingerprint
  # A JSON number's canonical spelling.
  module Double
    GRAMMAR = /\A-?(0|[1-9]\d*+)(?:\.(\d++))?(?:[eE]([+-]?\d++))?\z/
    # String#to_f misrounds some long numbers that lie near a tie, and warns of those out of range.
    SHORT = /\A-?(?:0|[1-9]\d{0,19})(?:\.\d{1,24})?(?:[eE][+-]?[012]?\d\d?)?\z/

    class << self
      # Nil if the token is not a number.
      def canonical(token)
        magnitude = token.match?(SHORT) ? token.to_f.abs : exact(token)
        return unless magnitude
        raise Refusal.new('a number is too large for a double', 'non-finite-number') if magnitude.infinite? # REF-2
        return +'0' if magnitude.zero? # NUM-4

        token.start_with?('-') ? "-#{text(magnitude)}" : text(magnitude)
      end

      private

      def exact(token)
        whole, fraction, exponent = token.match(GRAMMAR)&.captures&.map(&:to_s)
        nearest(whole + fraction, exponent.to_i - fraction.size) if whole
      end

      # NUM-1: the Float nearest to digits * 10**exponent, in exact arithmetic.
      def nearest(digits, exponent)
        size = digits.sub(/\A0++/, '').size
        return 0.0 if size.zero? || size + exponent < -324 # RULE-2
        return Float::INFINITY if size + exponent > 309

        round(digits.to_i * (10r**exponent))
      end

      # NUM-2, NUM-3. Float#to_s has the right digits, but turns to an exponent sooner.
      def text(magnitude)
        shortest = magnitude.to_s
        return shortest.delete_suffix('.0') unless shortest.include?('e')

        mantissa, exponent = shortest.split('e')
        notation(mantissa.delete_suffix('.0').sub('.', ''), exponent.to_i + 1)
      end

      # Scales by a power of two until 53 bits stand before the point, or fewer for a subnormal.
      def round(exact)
        power = exact.numerator.bit_length - exact.denominator.bit_length
        power -= 1 if exact < 2r**power
        scale = [power - 52, -1074].max
        Math.ldexp((exact / (2r**scale)).round(half: :even), scale)
      end

      # The value is 0.digits * 10**point.
      def notation(digits, point)
        case point
        when digits.size..21 then digits.ljust(point, '0')
        when 1..21 then digits.dup.insert(point, '.')
        when -5..0 then "0.#{'0' * -point}#{digits}"
        else "#{digits.dup.insert(1, '.').chomp('.')}e#{format('%+d', point - 1)}"
        end
      end
    end
  end
end
