#ifndef ACHRO_PWM_H
#define ACHRO_PWM_H
#include <achro/kernel.h>

struct pwm_device { int pwm, achro_duty, achro_period, achro_is_on; };
ACHRO int achro_set_pwm(struct pwm_device *p) { return ACHRO_ASK(p->pwm, p->achro_is_on, p->achro_duty, p->achro_period); }
ACHRO struct pwm_device *pwm_request(int channel, const char *label)
{
	struct pwm_device *made = achro_object(sizeof *made);
	int error = channel < 0 || channel > 3 ? -ENOENT : achro_claim(__func__, made->pwm = channel, 1, NULL, NULL, NULL);
	return error ? ERR_PTR(error) : made;
}
ACHRO void pwm_free(struct pwm_device *p) { achro_release("pwm_request", p->pwm, NULL, NULL); }
ACHRO int pwm_config(struct pwm_device *p, int duty_ns, int period_ns)
{
	if (duty_ns < 0 || period_ns <= 0 || duty_ns > period_ns) return -EINVAL;
	p->achro_duty = duty_ns;
	p->achro_period = period_ns;
	return achro_set_pwm(p);
}
ACHRO int pwm_enable(struct pwm_device *p) { p->achro_is_on = 1; return achro_set_pwm(p); }
ACHRO void pwm_disable(struct pwm_device *p) { p->achro_is_on = 0; achro_set_pwm(p); }
#endif
