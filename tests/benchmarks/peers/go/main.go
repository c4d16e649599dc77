// Times jsontext with SHA-256. The protocol is in ../../text_peers.py.
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

func main() {
	var path string
	var calls int
	var value jsontext.Value
	for {
		if _, err := fmt.Scan(&path, &calls); err != nil {
			return
		}
		text, err := os.ReadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		var digest [sha256.Size]byte
		start := time.Now()
		for range calls {
			value = append(value[:0], text...) // Canonicalize works in place.
			if err := value.Canonicalize(); err != nil {
				log.Fatal(err)
			}
			digest = sha256.Sum256(value)
		}
		fmt.Printf("%d %x\n", time.Since(start).Nanoseconds(), digest)
	}
}
