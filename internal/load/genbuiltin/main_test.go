package main

import (
	"bytes"
	"os"
	"testing"
)

func TestLiteralsAreInStepWithTheTables(t *testing.T) {
	want, err := generate("../../../builtin")
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../../" + output)
	if err != nil {
		t.Fatal(err)
	}
	// Git may check the file out with Windows line ends.
	if !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
		t.Errorf("%s is out of date: run go generate in the module's root", output)
	}
}
