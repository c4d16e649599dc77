// A round trip through encoding/json. Each line in is a text in hex; so is each line out.
package main

import (
	"bufio"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
)

func main() {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		text, _ := hex.DecodeString(lines.Text())
		var value any
		if json.Unmarshal(text, &value) != nil {
			fmt.Println("refused")
			continue
		}
		written, _ := json.Marshal(value)
		fmt.Println(hex.EncodeToString(written))
	}
}
