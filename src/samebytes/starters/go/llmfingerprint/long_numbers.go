package llmfingerprint

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// strconv.ParseFloat, which jcs uses, misplaces the point of a number with more digits in a row.
const safeDigits = 800

var (
	stringOrNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`)
	numberParts    = regexp.MustCompile(`^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$`)
)

// respellLongNumbers writes numbers as 0.DIGITSeN, which is read correctly at any length (NUM-1).
// An ordinary text is returned as it is.
func respellLongNumbers(text []byte) []byte {
	for run := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		if len(run) > safeDigits {
			return stringOrNumber.ReplaceAllFunc(text, respell)
		}
	}
	return text
}

func respell(token []byte) []byte {
	parts := numberParts.FindStringSubmatch(string(token))
	if parts == nil {
		return token // a string, or something that jcs will refuse
	}
	sign, whole, fraction := parts[1], parts[2], parts[3]
	// On an error this is 0 for no exponent and the nearest limit for a huge one. Both will do.
	exponent, _ := strconv.ParseInt(parts[4], 10, 48)
	digits := strings.TrimLeft(whole+fraction, "0")
	return fmt.Appendf(nil, "%s0.%s0e%d", sign, digits, exponent+int64(len(digits)-len(fraction)))
}
