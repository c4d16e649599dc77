// Each line out is a trial: see test_fixes.py.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A way gives the empty string for a refusal.
type way func(text string) string

func trial(fault, text string, ways ...way) {
	fmt.Printf("%s %x", fault, text)
	for _, write := range ways {
		if written := write(text); written == "" {
			fmt.Print(" refused")
		} else {
			fmt.Printf(" %x", written)
		}
	}
	fmt.Println()
}

func again(text string) string {
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		return ""
	}
	written, _ := json.Marshal(value)
	return string(written)
}

func encoding(escape bool, trimmed string) way {
	return func(text string) string {
		var written strings.Builder
		encoder := json.NewEncoder(&written)
		encoder.SetEscapeHTML(escape)
		encoder.Encode(strings.Trim(text, `"`))
		return strings.TrimSuffix(written.String(), trimmed)
	}
}

func decoding(toTheEnd bool) way {
	return func(text string) string {
		var first, second json.RawMessage
		decoder := json.NewDecoder(strings.NewReader(text))
		if decoder.Decode(&first) != nil || toTheEnd && decoder.Decode(&second) != io.EOF {
			return ""
		}
		return string(first)
	}
}

func formatting(format byte, bits int) way {
	return func(text string) string {
		number, _ := strconv.ParseFloat(text, bits)
		return strings.Replace(strconv.FormatFloat(number, format, -1, bits), "e+0", "e+", 1)
	}
}

func main() {
	trial("escapes-html", `"<&>"`, again, encoding(false, "\n"))
	trial("escapes-line-separators", "\"\u2028\"", encoding(false, "\n"))
	trial("final-newline", `"a"`, encoding(true, ""), encoding(true, "\n"))
	trial("ignores-trailing-text", "[1] ]", decoding(false), decoding(true))
	trial("exponent-from-1e6", "1000000", formatting('g', 64), formatting('f', 64))
	trial("rounds-to-32-bit-floats", "0.123456789", formatting('f', 32), formatting('f', 64))
	trial("host-language-escapes", `"\u0000"`, func(string) string { return strconv.Quote("\x00") }, again)
	trial("invalid-utf8-replaced-bytewise", "\"\xe2\x82\"", again, func(text string) string {
		if !utf8.Valid([]byte(text)) {
			return ""
		}
		return again(text)
	})
	trial("sorts-by-code-point", "{\"\uff5e\":0,\"\U0001f98a\":0}", again, func(string) string {
		names := []string{"\uff5e", "\U0001f98a"}
		slices.SortFunc(names, func(name, other string) int {
			return slices.Compare(utf16.Encode([]rune(name)), utf16.Encode([]rune(other)))
		})
		return fmt.Sprintf(`{"%s":0,"%s":0}`, names[0], names[1])
	})
	digits := "9007199254740993" + strings.Repeat("0", 820) // a tie, so the slow path reads it
	trial("miscounts-long-whole-part", digits+"e-820", again, func(string) string {
		return again("0." + digits + "e16")
	})
}
