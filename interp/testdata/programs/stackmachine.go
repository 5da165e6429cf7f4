package main

import (
	"fmt"
)

type op byte

const (
	push op = iota + 'a'
	dup
	mul
	dec
	swap
	jump
)

type machine struct {
	stack []int64
	pc    int
}

func (m *machine) pop() (v int64) {
	n := len(m.stack) - 1
	v, m.stack = m.stack[n], m.stack[:n]
	return
}

func (m *machine) put(v ...int64) { m.stack = append(m.stack, v...) }

var table = [...]func(*machine){
	dup - push:  func(m *machine) { v := m.pop(); m.put(v, v) },
	mul - push:  func(m *machine) { m.put(m.pop() * m.pop()) },
	swap - push: func(m *machine) { m.put(m.pop(), m.pop()) }}

func main() {
	m := machine{stack: []int64{3, 7}}
	code := []op("bcbcbcbcbce")

again:
	if m.pc < len(code) {
		table[code[m.pc]-push](&m)
		m.pc++
		goto again
	}
	fmt.Printf("%v %s %v %#v %d\n", m, code, code[:2], code[:1], len(table))
}
