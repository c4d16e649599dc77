//go:build gowebpki

package main

import "github.com/gowebpki/jcs"

func canonicalize(data []byte) ([]byte, error) {
	return jcs.Transform(data)
}
