package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"

	"drupe/pkg/store"
)

// server is a node, from process to process.
type server struct {
	// busy is held by the fault that is at work on the node.
	busy    sync.Mutex
	content store.ContentID
	command []string
	logPath string
	proxy   *proxy // nil for the QD
	fail    context.CancelCauseFunc
	*process
}

type process struct {
	cmd    *exec.Cmd
	doomed atomic.Bool
	exited chan struct{}
}

func (s *server) start() {
	p := &process{cmd: exec.Command(s.command[0], s.command[1:]...), exited: make(chan struct{})}
	s.process = p
	// No node outlives this program, and only this program hears an interrupt.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	log, err := os.OpenFile(s.logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		defer log.Close()
		p.cmd.Stdout, p.cmd.Stderr = log, log
		err = p.cmd.Start()
	}
	if err != nil {
		s.fail(err)
		close(p.exited)
		return
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait() // ProcessState says more
		if state := p.cmd.ProcessState; !p.doomed.Load() || state.Exited() {
			s.fail(fmt.Errorf("%s died by itself: %s", s.content, state))
		}
	}()
}

func (p *process) signal(signal syscall.Signal) {
	if p.cmd.Process != nil {
		_ = p.cmd.Process.Signal(signal) // a death is reported where it is noticed
	}
}

// kill returns when all the servers are gone.
func kill(servers ...*server) {
	for _, s := range servers {
		s.doomed.Store(true)
		s.signal(syscall.SIGKILL)
	}
	for _, s := range servers {
		<-s.exited
	}
}

func start(servers ...*server) {
	for _, s := range servers {
		s.start()
	}
}
