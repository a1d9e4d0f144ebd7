package expr

import (
	"context"
	"crypto/rand"
	"runtime"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const version = "PostgreSQL 15.0 (Drupe) on " + runtime.GOARCH + "-" + runtime.GOOS + ", 64-bit"

func (r *registry) declareSystem() {
	const text, integer = types.Text, types.Int4
	reads := func(name string, result types.Kind, read func(*Env) types.Value) *function {
		return r.function(name, nil, result, func(c *call, _ []types.Value) (types.Value, error) {
			return read(c.env), nil
		}).is(Stable)
	}
	for _, name := range []string{"now", "transaction_timestamp"} {
		reads(name, types.Timestamptz, func(env *Env) types.Value { return types.IntValue(env.Style.Now) })
	}
	reads("statement_timestamp", types.Timestamptz, func(env *Env) types.Value { return types.IntValue(env.StatementStart) })
	reads("clock_timestamp", types.Timestamptz, func(*Env) types.Value { return types.TimeValue(time.Now()) }).is(Volatile)
	// Volatile, so that no node works it out for another.
	reads("gp_execution_segment", integer, func(env *Env) types.Value { return types.IntValue(env.Content) }).is(Volatile)
	reads("version", text, func(*Env) types.Value { return types.TextValue(version) })
	reads("current_schema", types.Name, func(env *Env) types.Value {
		if schemas := env.Session.Schemas(false); len(schemas) > 0 {
			return types.TextValue(schemas[0])
		}
		return types.Null
	}).inSession()
	r.function("current_schemas", signature{types.Bool}, types.Name.Array(), func(c *call, a []types.Value) (types.Value, error) {
		b := c.builder()
		for _, name := range c.env.Session.Schemas(a[0].Int != 0) {
			b.Add(types.Name, types.TextValue(name))
		}
		return b.Array()
	}).is(Stable).inSession()
	reads("current_user", types.Name, func(env *Env) types.Value { return types.TextValue(env.Session.User()) }).inSession()
	reads("session_user", types.Name, func(env *Env) types.Value { return types.TextValue(env.Session.SessionUser()) }).inSession()
	reads("current_database", types.Name, func(env *Env) types.Value { return types.TextValue(env.Session.Database()) }).inSession()
	reads("pg_backend_pid", integer, func(env *Env) types.Value { return types.IntValue(env.Session.BackendPID()) }).inSession()

	r.function("gen_random_uuid", nil, types.UUID, randomUUID).is(Volatile)
	r.function("pg_sleep", signature{types.Float8}, types.Void, sleep).is(Volatile)
	r.function("pg_sleep_for", signature{types.Interval}, types.Void, sleepFor).is(Volatile)
	r.function("pg_sleep_until", signature{types.Timestamptz}, types.Void, sleepUntil).is(Volatile)
	r.function("num_nulls", signature{anyKind}, integer, countNulls(true)).onNulls().variadic = true
	r.function("num_nonnulls", signature{anyKind}, integer, countNulls(false)).onNulls().variadic = true

	r.function("current_setting", signature{text}, text, currentSetting).is(Stable).inSession()
	r.function("current_setting", signature{text, types.Bool}, text, currentSetting).is(Stable).inSession()
	r.function("set_config", signature{text, text, types.Bool}, text, setConfig).onNulls().is(Volatile).inSession()
	r.function("gp_inject_fault", signature{text, text, integer}, text, injectFault(1)).is(Volatile).inSession()
	r.function("gp_inject_fault_infinite", signature{text, text, integer}, text, injectFault(-1)).is(Volatile).inSession()
	r.function("gp_wait_until_triggered_fault", signature{text, integer, integer}, text, waitForFault).is(Volatile).inSession()
}

func textResult(s string, err error) (types.Value, error) { return types.TextValue(s), err }

func randomUUID(c *call, _ []types.Value) (types.Value, error) {
	id := vector.Sized(c.buf, 16)
	_, err := rand.Read(id)
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80 // version 4, variant 1
	c.buf = id
	return types.Value{Bytes: id}, err
}

func countNulls(null bool) body {
	return func(_ *call, a []types.Value) (count types.Value, _ error) {
		for _, x := range a {
			count.Int += int64(bit(x.Null == null))
		}
		return count, nil
	}
}

func sleepFor(c *call, a []types.Value) (types.Value, error) {
	end, err := types.AddInterval(types.TimeValue(time.Now()).Int, types.DurationOf(a[0]), c.env.Style.Zone)
	if a[0] = types.IntValue(end); err != nil {
		return types.Null, err
	}
	return sleepUntil(c, a)
}

func sleepUntil(c *call, a []types.Value) (types.Value, error) {
	a[0].Float = (float64(a[0].Int) - float64(types.TimeValue(time.Now()).Int)) / 1e6
	return sleep(c, a)
}

func sleep(c *call, a []types.Value) (types.Value, error) {
	const foreverSeconds = 1e9 // which a time.Duration still holds
	var wait time.Duration
	if seconds := a[0].Float; seconds > 0 {
		wait = time.Duration(min(seconds, foreverSeconds) * float64(time.Second))
	}
	select {
	case <-time.After(wait):
		return types.Value{}, nil
	case <-c.env.Context.Done():
		return types.Null, context.Cause(c.env.Context)
	}
}

func currentSetting(c *call, a []types.Value) (types.Value, error) {
	value, err := c.env.Session.Setting(string(a[0].Bytes))
	if missingOK := len(a) == 2 && a[1].Int != 0; missingOK && pgerror.Is(err, pgerror.UndefinedObject) {
		return types.Null, nil
	}
	return textResult(value, err)
}

func setConfig(c *call, a []types.Value) (types.Value, error) {
	switch {
	case a[0].Null:
		return types.Null, pgerror.New(pgerror.NullValueNotAllowed, "SET requires parameter name")
	case a[1].Null:
		return types.Null, pgerror.Unsupported("set_config with a NULL value").WithHint("Use RESET.")
	default:
		return textResult(c.env.Session.SetSetting(string(a[0].Bytes), string(a[1].Bytes), !a[2].Null && a[2].Int != 0))
	}
}

func injectFault(hits int) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		return textResult(c.env.Session.InjectFault(c.env.Context, string(a[0].Bytes), string(a[1].Bytes), hits, int(a[2].Int)))
	}
}

func waitForFault(c *call, a []types.Value) (types.Value, error) {
	return textResult(c.env.Session.WaitForFault(c.env.Context, string(a[0].Bytes), int(a[1].Int), int(a[2].Int)))
}
