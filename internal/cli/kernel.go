package cli

import (
	"context"
	"flag"
	"os/signal"
	"syscall"

	"github.com/eigenbook/eigenbook/interp"
	"github.com/eigenbook/eigenbook/kernel"
)

func defineKernel(*flag.FlagSet) action {
	return func(args []string) error {
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
		defer stop()
		crashLog := interp.OpenCrashLog()
		defer crashLog.Close()
		k, err := kernel.Listen(args[0], version(), stderr)
		if err != nil {
			return err
		}
		defer k.Close()
		session, err := interp.New(interp.Options{Process: true, CrashLog: crashLog})
		if err != nil {
			return err
		}
		if idle := k.Serve(ctx, session); idle {
			session.Close()
		}
		return nil
	}
}
