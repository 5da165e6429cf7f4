package main

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

type state func(*lexer) state
type kind uint8

const (
	number kind = 1 << iota
	name
	_
	symbol
)

func (k kind) String() string { return [...]string{number: "num", name: "name", symbol: "sym"}[k] }

type lexeme struct {
	Kind kind
	Text string
}

type lexer struct {
	rest string
	out  chan lexeme
}

func run(k kind, f func(rune) bool) state {
	return func(l *lexer) state {
		rest := strings.TrimLeftFunc(l.rest, f)
		l.out <- lexeme{k, l.rest[:len(l.rest)-len(rest)]}
		l.rest = rest
		return start
	}
}

func start(l *lexer) state {
	switch r, _ := utf8.DecodeRuneInString(l.rest); {
	case l.rest == "":
		return nil
	case unicode.IsDigit(r):
		return run(number, unicode.IsDigit)
	case unicode.IsLetter(r):
		return run(name, unicode.IsLetter)
	}
	return run(symbol, unicode.IsSymbol)
}

func main() {
	l := lexer{"πr+12<=x", make(chan lexeme)}
	go func() {
		for s := state(start); s != nil; s = s(&l) {
		}
		close(l.out)
	}()

	for t := range l.out {
		fmt.Printf("%v %d\n", t, t.Kind)
	}
}
