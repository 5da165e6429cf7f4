package main

import "errors"

func timeCell(row) error { return errors.New("the interpreter is not part of this build") }
