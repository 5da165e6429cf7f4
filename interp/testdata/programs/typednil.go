package main

import (
	"errors"
	"fmt"
	"io"
	"os"
)

type MyErr struct{ msg string }

func (e *MyErr) Error() string { return e.msg }

type Errs []error

func (e Errs) Error() string   { return fmt.Sprint(len(e), " errors") }
func (e Errs) Unwrap() []error { return e }

type timeout struct{ error }

func (timeout) Timeout() bool { return true }
func check() error            { var e *MyErr; return e }
func main() {
	err := check()
	fmt.Printf("%v %v %T %#v\n", err == nil, err, err, err)

	err = Errs{io.EOF, timeout{errors.New("slow")}}
	var t interface{ Timeout() bool }
	fmt.Println(err, errors.Is(err, io.EOF), errors.Is(err, Errs{}), errors.As(err, &t), t, os.IsTimeout(timeout{}))
}
