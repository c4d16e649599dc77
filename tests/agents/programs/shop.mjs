// What the Node agents share. $CHANGE makes one of the changes that the gate must catch.
import { z } from "zod";

const change = process.env.CHANGE;
export const question = "Where is my order?";
export const Answer = z.object({
  state: z.enum(["open", change === "output" ? "lost" : "sent"]),
  due: z.iso.date(),
  contact: z.email(),
  items: z.array(z.object({ sku: z.string().regex(/^[A-Z]{2}-\d{4}$/), count: z.int().min(2) })),
});
export const Lookup = z.object({ number: z.int() });
export const description = change === "description" ? "Look up any order." : "Look up an order.";
export const getOrder = ({ number }) =>
  `Order ${number} was paid${change === "result" ? " by card 4111" : ""}`;
