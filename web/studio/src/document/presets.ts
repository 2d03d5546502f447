// What each preset gives a chain's first body, so that tuning can start from there. A test holds it to the runtime.
export const presets: Partial<Record<string, Partial<Record<string, number>>>> = {
  hair: { stiffness: 1.4, spring_damping: 0.4 },
  tail: { stiffness: 2.2, spring_damping: 0.4, gravity_scale: 0.4 },
  cape: { stiffness: 0.5, spring_damping: 0.6, linear_damping: 0.85, angular_damping: 0.95, wind_scale: 1.5 },
  pendant: { stiffness: 0.3, spring_damping: 0.7, linear_damping: 0.4, wind_scale: 0.2 },
};
