package toolchain

import (
	"fmt"
	"plugin"
	"strings"
	"sync"
)

// Plugin is compiled code that has been loaded.
type Plugin struct {
	plugin *plugin.Plugin
	err    error // why the runtime refused it
}

// Lookup returns an exported function, or a pointer to an exported variable.
func (p *Plugin) Lookup(name string) (any, error) { return p.plugin.Lookup(name) }

// MismatchError says that a plugin holds another version of a package than the
// one that the process already has.
type MismatchError struct{ Package string }

func (e *MismatchError) Error() string {
	return "the kernel already holds a different build of package " + e.Package
}

// InitError says that a package's initialisation panicked. The packages that it
// left half done must not be loaded again: the runtime would end the process.
type InitError struct{ Value any }

func (e *InitError) Error() string { return fmt.Sprint("initialisation panicked: ", e.Value) }

// plugins maps a build's key to its *Plugin. The runtime accepts each just once.
var (
	plugins sync.Map
	loading sync.Mutex
)

func loaded(key string) *Plugin {
	p, _ := plugins.Load(key)
	known, _ := p.(*Plugin)
	return known
}

func (p *Plugin) result() (*Plugin, error) {
	if p.err != nil {
		return nil, p.err
	}
	return p, nil
}

// load fails only if the file cannot be read, which may be tried again. Once
// the runtime has seen a plugin, its verdict is final and is kept in the result.
func load(key, path string) (p *Plugin, err error) {
	loading.Lock()
	defer loading.Unlock()
	if p := loaded(key); p != nil {
		return p, nil
	}
	defer func() {
		if value := recover(); value != nil {
			p = &Plugin{err: &InitError{value}}
		}
		if p != nil {
			plugins.Store(key, p)
		}
	}()
	opened, err := plugin.Open(path)
	if err == nil {
		return &Plugin{plugin: opened}, nil
	}
	if _, pkg, ok := strings.Cut(err.Error(), "different version of package "); ok {
		return &Plugin{err: &MismatchError{pkg}}, nil
	}
	return nil, err
}
