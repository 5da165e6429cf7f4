package main

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
)

type rot13 struct{ io.Reader }

func (r rot13) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, c := range p[:n] {
		switch l := c | 32; {
		case 'a' <= l && l <= 'm':
			p[i] += 13
		case 'n' <= l && l <= 'z':
			p[i] -= 13
		}
	}
	return n, err
}

type tally int

func (t *tally) Write(p []byte) (int, error) { *t += tally(len(p)); return len(p), nil }
func main() {
	var n tally
	sum := sha256.New()
	sc := bufio.NewScanner(io.TeeReader(rot13{strings.NewReader("Uryyb,Tbcure,!")}, io.MultiWriter(&n, sum)))
	sc.Split(func(data []byte, eof bool) (int, []byte, error) {
		if i := bytes.IndexByte(data, ','); i >= 0 {
			return i + 1, data[:i], nil
		}
		if eof {
			return 0, data, bufio.ErrFinalToken
		}
		return 0, nil, nil
	})

	for sc.Scan() {
		fmt.Printf("%q ", sc.Text())
	}
	fmt.Printf("%d %.8x\n", n, sum.Sum(nil))
}
