# frozen_string_literal: true

module LlmFingerprint
  # Decimal text to a double, and back.
  module Double
    class << self
      # NUM-1: the Float nearest to digits * 10**exponent. String#to_f misrounds some long
      # numbers that lie near a tie, so this works in exact arithmetic.
      def nearest(digits, exponent)
        size = digits.sub(/\A0++/, '').size
        return 0.0 if size.zero? || size + exponent < -324 # RULE-2
        return Float::INFINITY if size + exponent > 309

        round(digits.to_i * (10r**exponent))
      end

      # NUM-2 to NUM-4
      def text(double)
        return '0' if double.zero?
        return "-#{text(-double)}" if double.negative?

        # Float#to_s has the right digits in another notation.
        mantissa, exponent = double.to_s.split('e')
        whole, fraction = mantissa.split('.')
        digits = (whole + fraction).sub(/\A0+/, '')
        notation(digits.sub(/0+\z/, ''), digits.size - fraction.size + exponent.to_i)
      end

      private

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
