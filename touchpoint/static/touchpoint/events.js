/**
 * The element that an event came from. The browser's types know it only as an EventTarget.
 * @type {(event: Event) => any}
 */
export const targetOf = (event) => event.target;
