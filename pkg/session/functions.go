package session

import (
	"context"

	"drupe/pkg/fault"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
)

// functions is the session as SQL functions see it: an expr.Session.
type functions struct{ *Session }

func (f functions) Setting(name string) (string, error) {
	_, value, err := f.settings.Get(name)
	return value, err
}

func (f functions) SetSetting(name, value string, local bool) (string, error) {
	if err := f.assign([]bind.Assignment{{Name: name, Value: value}}, local); err != nil {
		return "", err
	}
	return f.Setting(name)
}

func (f functions) Database() string  { return new(f.reader()).Database() }
func (f functions) BackendPID() int32 { return f.ID() }

func (f functions) Random() *expr.Random { return &f.random }

func (f functions) InjectFault(ctx context.Context, point, action string, hits, dbid int) (string, error) {
	if !new(f.reader()).IsSuperuser() {
		return "", denied("must be superuser to inject faults")
	}
	return f.host.Inject(ctx, dbid, fault.Request{Point: fault.Point(point), Type: fault.Type(action), Hits: hits})
}

func (f functions) WaitForFault(ctx context.Context, point string, hits, dbid int) (string, error) {
	return f.InjectFault(ctx, point, string(fault.Wait), hits, dbid)
}
