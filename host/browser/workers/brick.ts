// The worker of the real brick's session.
export {};
