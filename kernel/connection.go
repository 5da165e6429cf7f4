package kernel

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"net"
	"os"
	"strconv"
)

// connection is the file in which Jupyter tells a kernel where to listen.
type connection struct {
	Transport string `json:"transport"`
	IP        string `json:"ip"`
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	Stdin     int    `json:"stdin_port"`
	IOPub     int    `json:"iopub_port"`
	Heartbeat int    `json:"hb_port"`
	Scheme    string `json:"signature_scheme"`
	Key       string `json:"key"`
	CurveKey  string `json:"curve_secretkey"`
}

var schemes = map[string]func() hash.Hash{"hmac-sha256": sha256.New, "hmac-sha512": sha512.New}

func readConnection(path string) (connection, error) {
	c := connection{Transport: "tcp", IP: "127.0.0.1", Scheme: "hmac-sha256"}
	data, err := os.ReadFile(path)
	if err != nil {
		return c, fmt.Errorf("cannot read the connection file: %w", err)
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("%s is not a Jupyter connection file: %w", path, err)
	}
	if err := c.check(); err != nil {
		return c, fmt.Errorf("connection file %s: %w", path, err)
	}
	return c, nil
}

func (c connection) check() error {
	for i, port := range []int{c.Shell, c.Control, c.Stdin, c.IOPub, c.Heartbeat} {
		if port < 1 || port > 65535 {
			name := []string{"shell", "control", "stdin", "iopub", "hb"}[i]
			return fmt.Errorf("%s_port must be a number from 1 to 65535", name)
		}
	}
	switch {
	case c.CurveKey != "":
		return errors.New("it asks for CURVE encryption, which this kernel does not have; turn off Jupyter's transport encryption, or use the ipc transport")
	case c.Transport != "tcp" && c.Transport != "ipc":
		return fmt.Errorf("the transport is %q, but must be tcp or ipc", c.Transport)
	case c.IP == "":
		return errors.New("ip is empty; 127.0.0.1 serves this machine alone")
	case schemes[c.Scheme] == nil:
		return fmt.Errorf("the signature_scheme is %q, but must be hmac-sha256 or hmac-sha512", c.Scheme)
	case c.Key == "":
		return errors.New("it has no key, so anyone who reached the ports could run code; leave Jupyter's Session.key at its default")
	}
	return nil
}

// endpoint returns a port's address as package net spells it.
func (c connection) endpoint(port int) (network, address string) {
	switch {
	case c.Transport == "ipc":
		return "unix", c.IP + "-" + strconv.Itoa(port)
	case c.IP == "*":
		return "tcp", ":" + strconv.Itoa(port)
	}
	return "tcp", net.JoinHostPort(c.IP, strconv.Itoa(port))
}
