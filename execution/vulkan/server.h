#ifndef EXECUTION_VULKAN_SERVER_H_
#define EXECUTION_VULKAN_SERVER_H_

namespace morph::vulkan {

// The life of the driver process: it answers the requests of proto/driver.proto until the socket
// closes. It runs before main(), so it must not rely on any global that has a constructor.
void ServeDriver(int socket);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_SERVER_H_
